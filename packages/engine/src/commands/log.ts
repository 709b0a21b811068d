import { excerpt, IdumbError } from "@idumb/core";
import { DEFAULT_LIMIT, showLog } from "../actions/log.js";
import type { Group } from "./spec.js";

const help = "Show a session's journal, then its score and why";

export const logGroup: Group = {
  name: "log",
  help,
  slash: false,
  commands: [
    {
      name: "log",
      help,
      args: [{ name: "session", help: "A session id. The default is the latest", optional: true }],
      options: [{ name: "limit", value: "n", help: `Show the last n lines. The default is ${DEFAULT_LIMIT}` }],
      run(input, context) {
        const limit = input.text("limit") ?? String(DEFAULT_LIMIT);
        if (!/^0*[1-9]\d*$/.test(limit)) {
          throw new IdumbError("usage", `--limit takes a whole number from 1, not "${excerpt(limit, 40)}".`);
        }

        return showLog(context, input.text("session"), Number(limit));
      },
    },
  ],
};
