import { join } from "node:path";
import type { Task } from "../todo/types.js";
import { namesIn, SPECS, statOf } from "./files.js";

/** At most 50 characters, so that it fits in a file name in any script. */
export function slugOf(title: string): string {
  const words = title
    .slice(0, 500)
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu);
  return [...(words ?? ["task"]).join("_")].slice(0, 50).join("").replace(/_$/, "");
}

/** Longer runs of digits are dates. */
export function numberOfFolder(name: string): number | undefined {
  const digits = /^(\d{1,7})(?:[_-]|$)/.exec(name)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function foldersIn(folder: string): string[] {
  return namesIn(folder).filter(
    (name) => numberOfFolder(name) !== undefined && statOf(join(folder, name))?.isDirectory(),
  );
}

export function folderOf(root: string, task: Task): string {
  const existing = foldersIn(join(root, SPECS)).find((name) => numberOfFolder(name) === task.number);
  return `${SPECS}/${existing ?? `${task.number}_${slugOf(task.title)}`}`;
}

export function highestFolderNumber(root: string): number {
  return [...foldersIn(join(root, SPECS)), ...foldersIn(join(root, SPECS, "archive"))].reduce(
    (highest, name) => Math.max(highest, numberOfFolder(name) ?? 0),
    0,
  );
}

/** The folder of one of several tasks with the same number: one that only it links to, or that only it names. */
export function ownFolderName(root: string, task: Task, sameNumber: readonly Task[]): string | undefined {
  const isFolderOf = (name: string, { title, artifacts }: Task): boolean =>
    name.replace(/^\d+[_-]/, "") === slugOf(title) ||
    artifacts.some(({ path }) => path.startsWith(`${SPECS}/${name}/`));

  return foldersIn(join(root, SPECS))
    .filter((name) => numberOfFolder(name) === task.number)
    .find((name) => sameNumber.every((one) => isFolderOf(name, one) === (one === task)));
}
