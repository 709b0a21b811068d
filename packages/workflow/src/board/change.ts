import { IdumbError, Refusal } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { editTask, markerOf, markPhases, markPlan, notFound, parseTodo, setSubtask, statusOf } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { nextNumber } from "./add.js";
import { assertNewLinks } from "./cycles.js";
import { emptyIndex, syncIndex } from "./index-sync.js";
import { blockersOf, findOnlyTask, findTask, listed, openChildrenOf } from "./links.js";
import { completePhases, planOwners, planPathOf, readPlan } from "./plans.js";
import { INDEX, readIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import { assertAgentMay, stopFields } from "./transitions.js";
import type { ChangeResult, Outcome, TaskChange } from "./types.js";

export async function planChange(
  todo: Snapshot,
  number: number | string,
  change: TaskChange,
): Promise<Outcome<ChangeResult>> {
  assertNoConflict(todo.path, todo.text);

  const [, whole, part] = /^#?(\d+)(\.\d+)?$/.exec(String(number).trim()) ?? [];
  if (whole === undefined) throw notFound(number);
  if (change.status?.trim() === "")
    throw new IdumbError("usage", "The status is empty. Name one, such as in_progress.");
  const before = findOnlyTask(todo.tasks, Number(whole));
  if (part) return planSubtaskChange(todo, before, `${before.number}${part}`, change);

  const index = await readIndex(todo.read);
  const text = editedText(todo, before, change);
  const tasks = text === todo.text ? todo.tasks : parseTodo(text, todo.folder);
  const task = findTask(tasks, before.number);
  assertAllowed(before, task, tasks, index?.archived ?? new Set(), change);

  const writes = { [todo.path]: text };
  const isTouched = task.status === "in_progress" && (change.status ?? change.phases) !== undefined;
  if (index) writes[INDEX] = syncIndex(index, [task], 0, todo.now, isTouched);
  else if (!change.keepsIndexAbsent) writes[INDEX] = syncIndex(emptyIndex(), tasks, nextNumber(todo, index), todo.now);
  const plan = await readPlan(todo.root, todo.read, task);
  if (plan) {
    assertNoConflict(plan.path, plan.text);
    const phases = Object.entries(change.phases ?? {}).map(([phase, status]) => [phase, statusOf(status)]);
    const marked = markPhases(plan.text, Object.fromEntries(phases));
    const isCompletedByUser = change.by === "user" && change.status !== undefined && task.status === "completed";
    const followed = markPlan(isCompletedByUser ? completePhases(marked) : marked, task.status);
    writes[plan.path] = planOwners(tasks).has(task) ? followed : marked;
  }
  return { writes, result: { task, previous: before.status, statusFiles: Object.keys(writes) } };
}

function editedText(todo: Snapshot, task: Task, change: TaskChange): string {
  const status = change.status === undefined ? task.status : statusOf(change.status);
  const fields = { ...stopFields(task, status, change.reason, todo.now), ...change.fields };
  const { artifacts, dependencies } = change;
  const edit = { status: status === task.status ? undefined : status, fields, artifacts, dependencies };
  return editTask(todo.text, todo.folder, task.number, edit);
}

/** Judges the task as it reads after the edit, so that a status or link set through `fields` obeys the same rules. */
function assertAllowed(
  before: Task,
  task: Task,
  tasks: readonly Task[],
  archived: ReadonlySet<number>,
  { by, reason }: TaskChange,
): void {
  assertNewLinks(task, before, tasks, archived);
  if (task.status === before.status) return;
  if (by === "agent") assertAgentMay(task.number, before.status, task.status, reason);
  const blockers = by === "agent" && task.status === "in_progress" ? blockersOf(task, tasks, archived) : [];
  if (blockers.length > 0) {
    throw new Refusal(
      "BROKEN_LINK",
      `Task ${task.number} cannot start before its dependencies are done: ${listed(blockers)}.`,
      "Finish those first, or ask the user to change the dependencies.",
    );
  }
  const open = task.status === "completed" ? openChildrenOf(task, tasks) : [];
  if (open.length > 0) {
    throw new Refusal(
      "BROKEN_LINK",
      `Task ${task.number} cannot complete before its children: ${listed(open.map((child) => child.number))}.`,
      "Complete those first.",
    );
  }
}

async function planSubtaskChange(
  todo: Snapshot,
  parent: Task,
  number: string,
  change: TaskChange,
): Promise<Outcome<ChangeResult>> {
  const subtask = parent.subtasks.find((candidate) => candidate.number === number);
  if (!subtask) throw notFound(number);
  const status = change.status === undefined ? subtask.status : statusOf(change.status);
  if (change.by === "agent" && subtask.status === "completed") assertAgentMay(number, "completed", status, undefined);
  if (status !== "completed" && status !== "not_started") {
    throw new Refusal(
      "INVALID_TRANSITION",
      `Subtask ${number} is a checkbox, so it cannot be ${markerOf(status)}.`,
      `Choose COMPLETED or NOT STARTED, or change task ${parent.number}.`,
    );
  }
  if (status === "not_started" && parent.status === "completed" && subtask.status !== status) {
    throw new Refusal("BROKEN_LINK", `Task ${parent.number} is COMPLETED.`, "Reopen it first.");
  }
  if (
    change.dependencies?.length ||
    change.artifacts?.length ||
    Object.keys({ ...change.fields, ...change.phases })[0]
  ) {
    throw new IdumbError("usage", `Subtask ${number} has only a status. Set the rest on task ${parent.number}.`);
  }
  const index = await readIndex(todo.read);
  const statusFiles = [todo.path, index && INDEX, planPathOf(todo.root, parent)].filter((path) => path !== undefined);
  const writes = { [todo.path]: setSubtask(todo.text, number, status === "completed") };
  if (index && parent.status === "in_progress" && status !== subtask.status) {
    writes[INDEX] = syncIndex(index, [parent], 0, todo.now, true);
  }
  return {
    writes,
    result: { task: { ...subtask, status }, previous: subtask.status, statusFiles },
  };
}
