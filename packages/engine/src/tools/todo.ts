import { STATUSES, statusOf } from "@idumb/workflow";
import * as z from "zod";
import { addTask, finishPhase, setTask } from "../actions/tasks/manage.js";
import { listTasks, showTask } from "../actions/tasks/show.js";
import { assertRole } from "./roles.js";
import { defineTool, required, type Tool } from "./tool.js";

/** Models send a number as often as a string. */
const numeral = z.coerce.string().optional();

export const todoTool: Tool = defineTool({
  name: "idumb_todo",
  description: "The project's lasting tasks, in TODO.md.",
  args: {
    action: z.enum(["list", "ready", "show", "add", "set", "phase"]),
    number: numeral,
    status: z.preprocess((status) => statusOf(String(status)), z.enum(STATUSES)).optional(),
    reason: z.string().optional(),
    phase: numeral,
    title: z.string().optional(),
    description: z.string().optional(),
    epic: z.boolean().optional(),
    parent: numeral,
    depends: numeral,
    priority: z.string().optional(),
    language: z.string().optional(),
    file: z.string().optional(),
    agent: z.string().optional(),
  },

  async run({ action, number, status, reason, phase, title, epic, depends, ...details }, context) {
    if (action === "list" || action === "ready") return (await listTasks(context, action === "ready")).text;
    if (action === "show") return (await showTask(context, required(number, "number"))).text;

    await assertRole(context, ["coordinator"], "the task list");

    if (action === "phase") {
      return (await finishPhase(context, required(number, "number"), required(phase, "phase"))).text;
    }
    if (action === "set") {
      return (await setTask(context, required(number, "number"), required(status, "status"), { reason })).text;
    }

    const request = { ...details, title: required(title, "title"), isEpic: epic, depends: depends ? [depends] : [] };
    return (await addTask(context, request)).text;
  },
});
