import { escapeMarkers, frame } from "@idumb/core";
import type { Context } from "../context.js";
import { staleTasks } from "../stale-tasks.js";
import { activeTask, tasksInProgress, titleOf } from "./board.js";

const MAX_NAMED = 3;

/** The framed line that tells the main agent which tasks are in progress. Empty if none is, and for a subagent. */
export async function tasksLeftInProgress(context: Context): Promise<string> {
  const isSubagent = context.lineage.length > 1;
  if (isSubagent) return "";

  // A TODO.md that iDumb cannot read may be none of its business.
  const tasks = await tasksInProgress(context).catch(() => []);
  if (tasks.length === 0) return "";

  const own = await activeTask(context);
  const named = own ? [own] : tasks.slice(0, MAX_NAMED);
  const stale = await staleTasks(context);

  const parts = named.map((task) => `task ${titleOf(task)}${stale.has(task.number) ? " (stale)" : ""}`);
  if (tasks.length > named.length) parts.push(`and ${tasks.length - named.length} more`);
  return frame("TASK", escapeMarkers(`Left in progress in TODO.md: ${parts.join("; ")}`));
}
