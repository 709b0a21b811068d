import { markerOf, type Subtask, type Task } from "@idumb/workflow";
import type { Context } from "../context.js";
import { lineOf } from "./board.js";

interface StatusChange {
  task: Task | Subtask;
  previous: string;
}

export function changeLine({ task, previous }: StatusChange): string {
  return `Task ${lineOf(task)}, was ${markerOf(previous)}`;
}

/** Writes a change of status into the journal, and makes it a point to rewind to. */
export async function noteStatusChange(context: Context, change: StatusChange): Promise<void> {
  const { task, previous } = change;
  if (task.status === previous) return;

  await context.workspace.note(context.lineage[0], { type: "task", task: task.number, message: changeLine(change) });

  // The status is stored by now, so a missing checkpoint must not read as a failed change.
  await context.timeline?.mark(`Task ${lineOf(task)}`).catch(() => {});
}
