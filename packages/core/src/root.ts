import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";

/** The project's root: the git worktree, else the nearest folder where iDumb has run, else `start` itself. */
export function findRoot(start: string): string {
  const folders = ancestorsOf(resolve(start));
  // In the home folder, `.idumb` holds the user's own styles and marks no project.
  const isProject = (folder: string): boolean => folder !== homedir() && existsSync(join(folder, ".idumb"));
  return folders.find((folder) => existsSync(join(folder, ".git"))) ?? folders.find(isProject) ?? resolve(start);
}

function ancestorsOf(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestorsOf(parent)];
}
