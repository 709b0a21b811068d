import type { Delegation } from "@idumb/core";
import type { ChangeResult } from "../board/types.js";
import type { WorkflowContext } from "../context.js";
import type { Task } from "../todo/types.js";
import { LAST_ATTEMPT, STEPS, type StepJob } from "./table.js";

type TaskBeforeStep = NonNullable<NonNullable<Delegation["job"]>["before"]>;

const SET_BY_STEPS = ["in_progress", "blocked", ...Object.values(STEPS).map(({ doneStatus }) => doneStatus)];

/** What must be stored when a step begins, so that `undoStep` can take it back. */
export function taskBeforeStep({ task, phases }: StepJob): TaskBeforeStep {
  return {
    status: task.status,
    reason: task.fields["blocking reason"],
    phases: Object.fromEntries(phases.map(({ number, status }) => [number, status])),
  };
}

/**
 * Puts a task and its phases back as a step found them, and yields each change once it is stored.
 * A status that no step sets is the user's, and stays.
 */
export async function* undoStep(
  { board }: WorkflowContext,
  number: number,
  before: TaskBeforeStep,
): AsyncGenerator<ChangeResult> {
  const find = async (wanted: number | undefined): Promise<Task | undefined> =>
    (await board.list()).find((task) => task.number === wanted);

  const task = await find(number);
  if (!task || !SET_BY_STEPS.includes(task.status)) return;

  const current = (await board.planOf(task))?.phases ?? [];
  const phases = Object.fromEntries(
    current.map((phase) => [phase.number, before.phases[phase.number] ?? phase.status]),
  );
  const { status, reason } = before;
  yield await board.change(number, { by: "user", status, reason, phases, fields: { [LAST_ATTEMPT]: undefined } });

  // A parent cannot stay completed over an open child.
  let parent = await find(task.parent);
  while (parent?.status === "completed") {
    yield await board.change(parent.number, { by: "user", status: "in_progress" });
    parent = await find(parent.parent);
  }
}
