import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";

/** Whether `path` is `folder` or lies under it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const inner = relative(folder, path);

  return inner !== ".." && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** The top of the innermost worktree that holds this folder. */
export function repositoryAround(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;

  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}
