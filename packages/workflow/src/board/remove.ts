import { Refusal } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { editTask, notFound, parseTodo } from "../todo/index.js";
import { removeSubtask, removeTask } from "../todo/remove.js";
import type { Subtask, Task } from "../todo/types.js";
import { nextNumber } from "./add.js";
import { emptyIndex, syncIndex, withoutEntries } from "./index-sync.js";
import { findOnlyTask, listed } from "./links.js";
import { INDEX, parseIndex, readIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import type { Outcome } from "./types.js";

export interface Removal {
  removed: Task | Subtask;
  /** The tasks that no longer have it as their parent, and those that no longer wait for it. */
  children: number[];
  dependants: number[];
}

/** Never removes another task. With `isForced`, the tasks that link to this one lose that link. */
export async function planRemoval(
  todo: Snapshot,
  number: number | string,
  isForced: boolean,
): Promise<Outcome<Removal>> {
  assertNoConflict(todo.path, todo.text);

  const task = findOnlyTask(todo.tasks, Math.floor(Number(number)));
  if (typeof number === "string") return planSubtaskRemoval(todo, task, number);

  const others = todo.tasks.filter((other) => other !== task);
  const children = others.filter(({ parent }) => parent === number);
  const dependants = others.filter(({ dependencies }) => dependencies.includes(number));
  const removal = { removed: task, children: numbersOf(children), dependants: numbersOf(dependants) };
  if (!isForced && children.length + dependants.length > 0) throw stillLinked(removal);

  let text = removeTask(todo.text, number);
  for (const child of children) text = editTask(text, todo.folder, child.number, { fields: { Parent: undefined } });
  for (const dependant of dependants) {
    const dependencies = dependant.dependencies.filter((other) => other !== number);
    text = editTask(text, todo.folder, dependant.number, { dependencies });
  }

  const index = await readIndex(todo.read);
  const tasks = parseTodo(text, todo.folder);
  const changed = index ? tasks.filter((other) => removal.dependants.includes(other.number)) : tasks;
  const remaining = index ? parseIndex(withoutEntries(index, number)) : emptyIndex();
  const indexText = syncIndex(remaining, changed, nextNumber(todo, index), todo.now);

  return { writes: { [todo.path]: text, [INDEX]: indexText }, result: removal };
}

function planSubtaskRemoval(todo: Snapshot, parent: Task, number: string): Outcome<Removal> {
  const removed = parent.subtasks.find((subtask) => subtask.number === number);
  if (!removed) throw notFound(number);

  return {
    writes: { [todo.path]: removeSubtask(todo.text, number) },
    result: { removed, children: [], dependants: [] },
  };
}

function numbersOf(tasks: readonly Task[]): number[] {
  return tasks.map(({ number }) => number);
}

function stillLinked({ removed, children, dependants }: Removal): Refusal {
  const links = [
    children.length > 0 && `is the parent of ${listed(children)}`,
    dependants.length > 0 && `is a dependency of ${listed(dependants)}`,
  ];

  return new Refusal(
    "BROKEN_LINK",
    `Task ${removed.number} ${links.filter(Boolean).join(", and ")}, so it was not removed.`,
    "Edit or remove those first, or add --force, which keeps them and takes out their links to it.",
  );
}
