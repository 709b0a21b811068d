import { findRoot } from "@idumb/core";

/** Outside git, the host gives `/` as the worktree. */
export function isInGit(worktree: string): boolean {
  return worktree !== "" && worktree !== "/";
}

export function rootOf({ worktree, directory }: { worktree: string; directory: string }): string {
  return isInGit(worktree) ? worktree : findRoot(directory);
}
