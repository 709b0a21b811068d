// A commit is made from the files on disk, so it lacks a change that is only in the user's index.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { RunOptions } from "@idumb/core";
import { git, tryGit } from "./git.js";

/** The paths with a staged change. None if git cannot tell, which the commit itself reports. */
export async function stagedPaths(root: string, ...options: string[]): Promise<string[]> {
  const args = ["diff", "--cached", "--name-only", "--no-renames", "--relative", "-z", ...options];
  const { code, stdout } = await tryGit({ cwd: root }, args);

  return code === 0 ? stdout.split("\0").filter(Boolean) : [];
}

/** The ignored files whose removal is staged. Committing what they hold would track them again. */
export async function untrackedOnPurpose(root: string): Promise<string[]> {
  const removed = await stagedPaths(root, "--diff-filter=D");
  if (removed.length === 0) return [];

  const { stdout } = await tryGit({ cwd: root }, ["check-ignore", "-z", "--stdin"], `${removed.join("\0")}\0`);
  return stdout.split("\0").filter((path) => path && existsSync(join(root, path)));
}

/** Under `core.fileMode=false`, only the index knows that a file was made executable. */
export async function copyStagedModes(user: RunOptions, apart: RunOptions, paths: readonly string[]): Promise<void> {
  const wanted = new Set(paths);
  const staged = await git(user, ["diff", "--cached", "--raw", "--no-abbrev", "--no-renames", "--relative", "-z"]);

  for (const [, before, mode, id, path = ""] of staged.matchAll(/:(\d+) (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)) {
    const isNewMode = before !== mode && [before, mode].includes("100755") && mode?.startsWith("100");
    if (!isNewMode || !wanted.has(path)) continue;

    await git(apart, ["update-index", "--add", "--replace", "--cacheinfo", `${mode},${id},${path}`]);
  }
}
