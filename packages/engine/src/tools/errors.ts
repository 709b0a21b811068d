import { detectBuild } from "@idumb/workflow";
import * as z from "zod";
import { planGroup, showErrors, updateErrors } from "../actions/errors/manage.js";
import { assertRole } from "./roles.js";
import { defineTool, required, type Tool } from "./tool.js";

export const errorsTool: Tool = defineTool({
  name: "idumb_errors",
  description: "Build errors by cause. update rebuilds; plan makes a task.",
  args: { action: z.enum(["status", "update", "plan"]), group: z.string().optional() },
  isUseful: ({ settings, root }) => Boolean(settings.errors.command || detectBuild(root)),

  async run({ action, group }, context) {
    if (action === "status") return (await showErrors(context)).text;

    if (action === "update") {
      await assertRole(context, ["coordinator", "verifier", "reviewer"], "the error registry");
      return (await updateErrors(context)).text;
    }

    await assertRole(context, ["coordinator"], "the error registry");
    return (await planGroup(context, required(group, "group"))).text;
  },
});
