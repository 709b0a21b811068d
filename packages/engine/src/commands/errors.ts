import { IdumbError } from "@idumb/core";
import { diagnoseErrors, planGroup, showErrors, updateErrors } from "../actions/errors/manage.js";
import type { Group } from "./spec.js";

const help = "Track build errors, failing tests and lint, by cause";

export const errorsGroup: Group = {
  name: "errors",
  help,
  slash: "alias",
  commands: [
    {
      name: "errors",
      help,
      options: [
        { name: "update", help: "Run the build, and record its errors" },
        { name: "from", value: "file", help: "With --update, read a saved build log in place of running the build" },
        { name: "status", help: "Print the groups as last recorded" },
        { name: "plan", value: "group", help: "Make a task of a group" },
      ],
      run(input, context) {
        const log = input.text("from");
        const group = input.text("plan");
        const isUpdate = input.has("update") || log !== undefined;

        const chosen = [isUpdate, input.has("status"), group !== undefined].filter(Boolean);
        if (chosen.length > 1) throw new IdumbError("usage", "Give only one of --update, --status and --plan.");
        if (log === "") throw new IdumbError("usage", "--from needs a file.");

        if (isUpdate) return updateErrors(context, log);
        if (group !== undefined) return planGroup(context, group);

        const wantsDiagnosis = context.invokedVia === "slash" && !input.has("status") && !input.has("json");
        return wantsDiagnosis ? diagnoseErrors(context) : showErrors(context);
      },
    },
  ],
};
