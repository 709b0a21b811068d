import { Refusal } from "@idumb/core";
import { bucketsOf } from "../buckets.js";
import { markerOf, notFound } from "../todo/index.js";
import { isFinished } from "../todo/progress.js";
import type { Subtask, Task } from "../todo/types.js";

const WAITING = ["not_started", "researched", "planned"];

export function findTask(tasks: readonly Task[], number: number): Task {
  const task = tasks.find((candidate) => candidate.number === number);
  if (!task) throw notFound(number);
  return task;
}

export function usedTwice(twins: readonly Task[]): string {
  const lines = listed(twins.map((task) => task.sourceLine));
  return `The number ${twins[0]?.number} is used by more than one task, on lines ${lines} of TODO.md.`;
}

export function findOnlyTask(tasks: readonly Task[], number: number): Task {
  const twins = tasks.filter((task) => task.number === number);
  if (twins.length > 1) throw new Refusal("BROKEN_LINK", usedTwice(twins), "Give one of them another number.");
  return findTask(twins, number);
}

export function listed(items: readonly (number | string)[], separator = ", "): string {
  return (items.length > 12 ? [...items.slice(0, 12), "…"] : items).join(separator);
}

export function tasksByNumber(tasks: readonly Task[]): Map<number, Task[]> {
  return bucketsOf(tasks, ({ number }) => number);
}

function isOpen(task: Task | Subtask): boolean {
  return !isFinished(task);
}

export function openChildrenOf(task: Task, tasks: readonly Task[]): (Task | Subtask)[] {
  return [...tasks.filter((child) => child.parent === task.number), ...task.subtasks].filter(isOpen);
}

function blockersAmong(task: Task, byNumber: Map<number, Task[]>, archived: ReadonlySet<number>): string[] {
  return task.dependencies.flatMap((number) => {
    const found = byNumber.get(number);
    if (!found) return archived.has(number) ? [] : [`task ${number} does not exist`];
    const open = found.find(({ status }) => status !== "completed");
    return open ? [`task ${number} is ${markerOf(open.status)}`] : [];
  });
}

export function blockersOf(task: Task, tasks: readonly Task[], archived: ReadonlySet<number>): string[] {
  return blockersAmong(task, tasksByNumber(tasks), archived);
}

export function readyTasks(tasks: readonly Task[], archived: ReadonlySet<number>): Task[] {
  const byNumber = tasksByNumber(tasks);
  const busy = new Set(tasks.filter(isOpen).map((task) => task.parent));
  const isHeld = (epic: Task): boolean =>
    /^(blocked|abandoned)$/.test(epic.status) || blockersAmong(epic, byNumber, archived).length > 0;
  const held = new Set(tasks.filter((task) => busy.has(task.number) && isHeld(task)).map(({ number }) => number));
  return tasks.filter(
    (task) =>
      !held.has(task.parent ?? Number.NaN) &&
      WAITING.includes(task.status) &&
      !(task.level === "epic" && (busy.has(task.number) || task.subtasks.some(isOpen))) &&
      blockersAmong(task, byNumber, archived).length === 0,
  );
}
