import { fileURLToPath } from "node:url";
import { server } from "@idumb/plugin";

const skillsFolder = fileURLToPath(new URL("skills", import.meta.url));

export default { id: "idumb", server: (input: Parameters<typeof server>[0]) => server(input, { skillsFolder }) };
