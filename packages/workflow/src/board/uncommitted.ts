import { parseTodo } from "../todo/index.js";
import { isFinished } from "../todo/progress.js";
import type { Task } from "../todo/types.js";
import { textAt } from "./git.js";
import type { Snapshot } from "./todo-file.js";

/** The tasks that the last commit lacks, or has without one of their subtasks. Outside git, that is all of them. */
export async function uncommittedTasks({ root, path, folder, tasks }: Snapshot): Promise<Task[]> {
  if (tasks.length === 0) return [];

  const committed = new Set(parseTodo((await textAt(root, "HEAD", path)) ?? "", folder).flatMap(namesIn));
  return tasks.filter((task) => namesIn(task).some((name) => !committed.has(name)));
}

function namesIn(task: Task): string[] {
  return [task, ...task.subtasks].map(({ number, title }) => `${number} ${title}`);
}

/**
 * Those of `tasks` that are not among `remaining`. A task may get a new number or a new title, and a finished one may
 * be tidied away. With `isReplaced`, nothing of the old list remains, so the same number is another task's.
 */
export function lostTasks<T extends Pick<Task, "number" | "title" | "status">>(
  tasks: readonly T[],
  remaining: readonly Task[],
  isReplaced: boolean,
): T[] {
  const titles = new Set(remaining.map(({ title }) => title));
  const numbers = new Set(remaining.map(({ number }) => number));

  const missing = tasks.filter(({ title }) => !titles.has(title));
  if (isReplaced) return missing;

  return missing.filter((task) => !numbers.has(task.number) && !isFinished(task));
}
