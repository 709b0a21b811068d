import { realpathSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { markPhases, parsePlan } from "../todo/index.js";
import { isFinished } from "../todo/progress.js";
import type { Task } from "../todo/types.js";
import { MAX_BYTES, statOf } from "./files.js";
import { numberOfFolder } from "./folders.js";
import type { Read } from "./types.js";

function linkOf(task: Task): string | undefined {
  return task.artifacts.filter(({ kind }) => kind === "plan").at(-1)?.path;
}

/** The latest linked plan, if it is a Markdown file that lies in the project once symbolic links are followed. */
export function planPathOf(root: string, task: Task): string | undefined {
  const link = linkOf(task);
  if (link === undefined || !statOf(resolve(root, link))?.isFile()) return undefined;
  const path = relative(realpathSync(root), realpathSync(resolve(root, link)));
  const parts = path.split(sep);
  const isPlan = /\.(?:md|markdown)$/i.test(path) && parts.at(-1)?.toLowerCase() !== "todo.md";
  return isPlan && parts[0] !== ".." && !isAbsolute(path) ? parts.join("/") : undefined;
}

export async function readPlan(
  root: string,
  read: Read,
  task: Task,
): Promise<{ path: string; text: string } | undefined> {
  const path = planPathOf(root, task);
  if (path === undefined) return undefined;
  const text = await read(path, MAX_BYTES);
  return text === undefined ? undefined : { path, text };
}

/** A plan that several tasks link follows only one: the task whose folder holds it, or else the first. */
export function planOwners(tasks: readonly Task[]): Set<Task> {
  const owners = new Map<string, Task>();
  for (const task of tasks) {
    const link = linkOf(task);
    if (link === undefined) continue;
    const isInFolder = link.split("/").some((name) => numberOfFolder(name) === task.number);
    if (isInFolder || !owners.has(link)) owners.set(link, task);
  }
  return new Set(owners.values());
}

/** Marks every unfinished phase completed. Only the user may say that of a whole plan at once. */
export function completePhases(text: string): string {
  const open = parsePlan(text).filter((phase) => !isFinished(phase));

  return markPhases(text, Object.fromEntries(open.map(({ number }) => [number, "completed"])));
}
