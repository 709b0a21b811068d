import { server } from "@idumb/plugin";

export default { id: "idumb", server };
