import { IdumbError } from "@idumb/core";
import { FORMATS, type Format, showExport } from "../actions/export.js";
import type { Group } from "./spec.js";

const help = "Print a session's anchors, delegations, signals, refusals and tasks";

export const exportGroup: Group = {
  name: "export",
  help,
  slash: false,
  commands: [
    {
      name: "export",
      help,
      args: [{ name: "session", help: "A session id. The default is the latest", optional: true }],
      options: [{ name: "format", value: "format", choices: FORMATS, help: "The default is json" }],
      run(input, context) {
        const format = input.text<Format>("format") ?? "json";
        if (format !== "json" && input.has("json")) throw new IdumbError("usage", "Give --json or --format, not both.");

        return showExport(context, input.text("session"), format);
      },
    },
  ],
};
