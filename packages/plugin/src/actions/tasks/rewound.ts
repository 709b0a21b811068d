import type { Delegation } from "@idumb/core";
import type { Task, TaskChange } from "@idumb/workflow";
import type { Context } from "../context.js";
import { boardOf } from "./board.js";
import { LAST_ATTEMPT } from "./conclude.js";
import { changeLine, noteStatus } from "./manage.js";
import { type Job, STEPS } from "./steps.js";

type Before = NonNullable<NonNullable<Delegation["job"]>["before"]>;

const SET_BY_STEPS = new Set(["in_progress", "blocked", ...Object.values(STEPS).map(({ done }) => done)]);

/** What a step must record of its task, so that `takeBackSteps` can undo it. */
export function taskBefore({ task, phases }: Job): Before {
  return {
    status: task.status,
    reason: task.fields["blocking reason"],
    phases: Object.fromEntries(phases.map(({ number, status }) => [number, status])),
  };
}

/**
 * A workflow command sets statuses outside the host's snapshots, so a rewind would leave them standing without
 * their files. `undone` is oldest first. Gives a line for each task whose status went back.
 */
export async function takeBackSteps(context: Context, undone: readonly Delegation[]): Promise<string[]> {
  const board = boardOf(context.workspace);
  const lines: string[] = [];
  const change = async (number: number, edit: Omit<TaskChange, "by">): Promise<void> => {
    const { task, previous } = await board.change(number, { by: "user", ...edit });
    if (task.status !== previous) lines.push(changeLine(task, previous));
    await noteStatus(context, task, previous);
  };
  const find = async (number?: number): Promise<Task | undefined> =>
    (await board.list()).find((task) => task.number === number);

  const earliest = new Map(undone.toReversed().flatMap(({ job }) => (job?.before ? [[job.task, job.before]] : [])));
  for (const [number, { status, reason, phases }] of earliest) {
    const task = await find(number);
    if (!task || !SET_BY_STEPS.has(task.status)) continue;
    const left = (await board.planOf(task))?.phases ?? [];
    const earlier = Object.fromEntries(left.map((phase) => [phase.number, phases[phase.number] ?? phase.status]));
    await change(number, { status, reason, phases: earlier, fields: { [LAST_ATTEMPT]: undefined } });
    // A parent cannot stay completed over an open child.
    for (let above = await find(task.parent); above?.status === "completed"; above = await find(above.parent))
      await change(above.number, { status: "in_progress" });
  }
  return lines;
}
