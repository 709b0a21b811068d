import { fileURLToPath } from "node:url";
import { server, setup } from "@idumb/plugin";
import { isFirstCopy } from "./load-once.js";

const skillsFolder = fileURLToPath(new URL("skills", import.meta.url));

/** OpenCode 1 works through `server`, and OpenCode 2 through `setup`. */
export default {
  id: "idumb",
  server: async (input: Parameters<typeof server>[0]) => (isFirstCopy(input) ? server(input, { skillsFolder }) : {}),
  setup: (context: object) => setup(context, { skillsFolder }),
};
