import { fileURLToPath } from "node:url";
import { server, setup } from "@idumb/plugin";

const skillsFolder = fileURLToPath(new URL("skills", import.meta.url));

/** OpenCode 1 works through `server`, and OpenCode 2 through `setup`. */
export default {
  id: "idumb",
  server: (input: Parameters<typeof server>[0]) => server(input, { skillsFolder }),
  setup: (context: object) => setup(context, { skillsFolder }),
};
