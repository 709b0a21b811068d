import { IdumbError } from "@idumb/core";
import { REPORT_FORMATS, type ReportFormat, showReport } from "../actions/report.js";
import { DEFAULT_SESSIONS, listSessions } from "../actions/sessions.js";
import { limitIn } from "./limit.js";
import type { Group } from "./spec.js";

const reportHelp = "Show what a session did: files, checks, warnings, refusals, delegations and cost";
const sessionsHelp = "List the project's sessions, newest first";

export const reportGroup: Group = {
  name: "report",
  help: reportHelp,
  slash: true,
  commands: [
    {
      name: "report",
      help: reportHelp,
      args: [
        { name: "session", help: "A session id. The default is the open one, or else the latest", optional: true },
      ],
      options: [{ name: "format", value: "format", choices: REPORT_FORMATS, help: "The default is text" }],
      run(input, context) {
        const format = input.text<ReportFormat>("format");
        if (format && format !== "json" && input.has("json")) {
          throw new IdumbError("usage", "Give --json or --format, not both.");
        }

        return showReport(context, input.text("session"), format ?? "text");
      },
    },
  ],
};

export const sessionsGroup: Group = {
  name: "sessions",
  help: sessionsHelp,
  slash: false,
  commands: [
    {
      name: "sessions",
      help: sessionsHelp,
      options: [{ name: "limit", value: "n", help: `Show the newest n. The default is ${DEFAULT_SESSIONS}` }],
      run: (input, context) => listSessions(context, limitIn(input) ?? DEFAULT_SESSIONS),
    },
  ],
};
