import { showStatus } from "../actions/status.js";
import type { Group } from "./spec.js";

const help = "Show where the project stands";

export const statusGroup: Group = {
  name: "status",
  help,
  slash: true,
  commands: [{ name: "status", help, run: (_, context) => showStatus(context) }],
};
