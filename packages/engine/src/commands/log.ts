import { DEFAULT_LIMIT, showLog } from "../actions/log.js";
import { limitIn } from "./limit.js";
import type { Group } from "./spec.js";

const help = "Show a session's journal, then its score and why";

export const logGroup: Group = {
  name: "log",
  help,
  slash: true,
  commands: [
    {
      name: "log",
      help,
      args: [
        { name: "session", help: "A session id. The default is the open one, or else the latest", optional: true },
      ],
      options: [{ name: "limit", value: "n", help: `Show the last n lines. The default is ${DEFAULT_LIMIT}` }],
      run(input, context) {
        return showLog(context, input.text("session"), limitIn(input) ?? DEFAULT_LIMIT);
      },
    },
  ],
};
