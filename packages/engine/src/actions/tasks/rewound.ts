import type { Delegation } from "@idumb/core";
import { undoStep } from "@idumb/workflow";
import type { Context } from "../context.js";
import { changeLine, noteStatusChange } from "./history.js";

/**
 * A workflow command sets statuses outside the host's snapshots, so a rewind would leave them standing without
 * their files. `undone` is oldest first. Gives a line for each task whose status went back.
 */
export async function takeBackSteps(context: Context, undone: readonly Delegation[]): Promise<string[]> {
  // A later entry of a Map replaces an earlier one, so each task keeps the record of its oldest step.
  const newestFirst = undone.toReversed().flatMap(({ job }) => (job?.before ? [[job.task, job.before] as const] : []));
  const lines: string[] = [];

  for (const [number, before] of new Map(newestFirst)) {
    for await (const change of undoStep(context, number, before)) {
      if (change.task.status !== change.previous) lines.push(changeLine(change));
      await noteStatusChange(context, change);
    }
  }

  return lines;
}
