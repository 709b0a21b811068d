import { escapeMarkers, frame } from "@idumb/core";
import { STATUSES, statusOf } from "@idumb/workflow";
import * as z from "zod";
import { staleTasks } from "../../actions/stale-tasks.js";
import { activeTask, tasksInProgress, titleOf } from "../../actions/tasks/board.js";
import { addTask, finishPhase, listTasks, setTask, showTask } from "../../actions/tasks/manage.js";
import type { Feature } from "../../feature.js";
import { defineTool, required } from "../../host/tool.js";
import type { Runtime } from "../../runtime.js";
import { assertRole } from "../roles.js";

/** Models send a number as often as a string. */
const numeral = z.coerce.string().optional();

/** The model's door onto TODO.md, and the line that tells it what is in progress. */
export function todoTool(runtime: Runtime): Feature {
  const { workspace, sessions } = runtime;

  const tool = defineTool(runtime, {
    description: "The project's lasting tasks, in TODO.md.",
    args: {
      action: z.enum(["list", "ready", "show", "add", "set", "phase"]),
      number: numeral,
      status: z.preprocess((status) => statusOf(String(status)), z.enum(STATUSES)).optional(),
      reason: z.string().optional(),
      phase: numeral,
      title: z.string().optional(),
      epic: z.boolean().optional(),
      parent: numeral,
      depends: numeral,
      priority: z.string().optional(),
      language: z.string().optional(),
      file: z.string().optional(),
      agent: z.string().optional(),
    },
    async run({ action, number, status, reason, phase, title, epic, depends, ...details }, host) {
      const context = { ...(await runtime.contextOf(host.sessionID, "tool")), signal: host.abort };
      if (action === "list" || action === "ready") return (await listTasks(context, action === "ready")).text;
      if (action === "show") return (await showTask(context, required(number, "number"))).text;
      await assertRole(runtime, host, ["coordinator"], "the task list");
      if (action === "phase")
        return (await finishPhase(context, required(number, "number"), required(phase, "phase"))).text;
      if (action === "set")
        return (await setTask(context, required(number, "number"), required(status, "status"), { reason })).text;
      const request = { ...details, title: required(title, "title"), isEpic: epic, depends: depends ? [depends] : [] };
      return (await addTask(context, request)).text;
    },
  });

  return {
    name: "tasks",
    tools: { idumb_todo: tool },

    /** The key never changes, so the line is written only when the block is: at the start, and after a compaction. */
    section({ session }) {
      const text = async (): Promise<string> => {
        // A TODO.md that iDumb cannot read may be none of its business.
        const tasks = await tasksInProgress(workspace).catch(() => []);
        if (tasks.length === 0 || (await sessions.parentOf(session.id))) return "";
        const own = await activeTask(await runtime.contextOf(session.id, "tool"));
        const stale = await staleTasks(workspace);
        const named = (own ? [own] : tasks.slice(0, 3))
          .map((task) => `task ${titleOf(task)}${stale.has(task.number) ? " (stale)" : ""}`)
          .join("; ");
        const more = tasks.length - (own ? 1 : 3);
        return frame(
          "TASK",
          escapeMarkers(`Left in progress in TODO.md: ${named}${more > 0 ? `; and ${more} more` : ""}`),
        );
      };
      return { key: "", text };
    },

    async standing(session) {
      const task = await activeTask(await runtime.contextOf(session.id, "tool")).catch(() => undefined);
      return task ? { task: titleOf(task) } : {};
    },
  };
}
