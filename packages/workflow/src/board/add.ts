import { IdumbError, Refusal } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { addSubtask, addTask, highestNumber, notFound, parseTodo } from "../todo/index.js";
import type { NewTask, Subtask, Task } from "../todo/types.js";
import { assertNewLinks, missingLink } from "./cycles.js";
import { highestFolderNumber } from "./folders.js";
import { emptyIndex, syncIndex } from "./index-sync.js";
import { findOnlyTask, findTask } from "./links.js";
import type { TaskNumbers } from "./numbers.js";
import { highestInIndex, INDEX, readIndex, type TaskIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import type { Outcome } from "./types.js";

/** The lowest number that nothing has used yet. */
export function nextNumber({ root, text }: Snapshot, index: TaskIndex | undefined): number {
  const highest = Math.max(highestNumber(text), highestInIndex(index), highestFolderNumber(root));
  return Math.max(highest + 1, index?.next ?? 1);
}

export async function planAddition(
  todo: Snapshot,
  task: NewTask,
  numbers: TaskNumbers,
): Promise<Outcome<Task | Subtask>> {
  assertNoConflict(todo.path, todo.text);

  const parent = task.parent === undefined ? undefined : parentOf(todo.tasks, task.parent);
  if (parent?.level === "task") return planSubtask(todo, parent, task);
  const index = await readIndex(todo.read);
  const lowest = nextNumber(todo, index);
  const links = { number: lowest, parent: task.parent, dependencies: task.dependencies ?? [] };
  assertNewLinks(links, undefined, [...todo.tasks, links], index?.archived ?? new Set());

  // A task that is refused must use up no number, so it is written once before one is taken.
  const draft = addTask(todo.text, lowest, task);
  const number = numbers.take(lowest);
  const text = number === lowest ? draft : addTask(todo.text, number, task);

  const tasks = parseTodo(text, todo.folder);
  const added = findTask(tasks, number);
  const indexText = syncIndex(index ?? emptyIndex(), index ? [added] : tasks, number + 1, todo.now);
  return { writes: { [todo.path]: text, [INDEX]: indexText }, result: added };
}

export function parentOf(tasks: readonly Task[], number: number): Task {
  if (!tasks.some((task) => task.number === number)) throw missingLink(number);
  const parent = findOnlyTask(tasks, number);
  if (parent.status !== "completed") return parent;
  throw new Refusal(
    "BROKEN_LINK",
    `Task ${number} is COMPLETED, so it cannot take unfinished work.`,
    "Add this without a parent, or have the user reopen that task.",
  );
}

function planSubtask(todo: Snapshot, parent: Task, task: NewTask): Outcome<Subtask> {
  if (task.isEpic || task.dependencies?.length || task.priority || task.language || task.description) {
    throw new Refusal(
      "BROKEN_LINK",
      `Under task ${parent.number} this would be a subtask, which cannot be an epic or have dependencies, a priority, a language or a description.`,
      "Add it under an epic, or without a parent.",
    );
  }
  if (!task.title.trim()) throw new IdumbError("usage", "A subtask needs a title.");
  const { text, number } = addSubtask(todo.text, parent.number, task);
  const added = findTask(parseTodo(text, todo.folder), parent.number).subtasks.find((sub) => sub.number === number);
  if (!added) throw notFound(number);
  return { writes: { [todo.path]: text }, result: added };
}
