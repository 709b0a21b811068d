import { fileURLToPath } from "node:url";
import { brokenInstall } from "./broken-install.js";
import type { ServerInput } from "./entries.js";
import { isFirstCopy } from "./load-once.js";

const { server, setup } = await import("./entries.js").catch(brokenInstall);

const skillsFolder = fileURLToPath(new URL("skills", import.meta.url));

/** OpenCode 1 works through `server`, and OpenCode 2 through `setup`. */
export default {
  id: "idumb",
  server: async (input: ServerInput) => (isFirstCopy(input) ? server(input, { skillsFolder }) : {}),
  setup: (context: object) => setup(context, { skillsFolder }),
};
