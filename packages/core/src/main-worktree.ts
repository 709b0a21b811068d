import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

/**
 * For a linked worktree, the main one, or git's own folder if the repository has none. Otherwise undefined.
 * It reads the files that gitrepository-layout(5) describes, since opening a project must start no process.
 */
export function mainWorktreeOf(root: string): string | undefined {
  try {
    const pointer = readFileSync(join(root, ".git"), "utf8");
    const gitFolder = resolve(root, pointer.replace(/^gitdir:/, "").trim());
    const common = resolve(gitFolder, readFileSync(join(gitFolder, "commondir"), "utf8").trim());

    return basename(common) === ".git" ? dirname(common) : common;
  } catch {
    // `.git` is a folder in a main worktree, and a submodule has no `commondir`.
    return undefined;
  }
}
