import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RunOptions } from "@idumb/core";
import { explain, failure, git, tryGit } from "./git.js";

const LOCK_PATIENCE_MS = 3000;

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  sequencer: "cherry-pick or revert",
};

export async function findGitFolder(at: RunOptions): Promise<string> {
  const result = await tryGit({ ...at, env: { LC_ALL: "C" } }, ["rev-parse", "--absolute-git-dir"]);
  if (result.code === 0) return result.stdout.replace(/\n$/, "");
  if (!result.stderr.includes("not a git repository")) throw explain("rev-parse", result);
  throw failure(
    "This project is not a git repository.",
    "Run `git init`, or `idumb config workflow.autoCommit false`.",
  );
}

/** Editors take the lock for a moment all the time, so this waits for them. */
export async function isIndexFree(folder: string): Promise<boolean> {
  const deadline = performance.now() + LOCK_PATIENCE_MS;

  while (existsSync(join(folder, "index.lock"))) {
    if (performance.now() > deadline) return false;
    await sleep(50);
  }
  return true;
}

export async function requireReady(at: RunOptions, folder: string): Promise<void> {
  const operation = Object.entries(OPERATIONS).find(([name]) => existsSync(join(folder, name)))?.[1];
  if (operation) throw failure(`A ${operation} is in progress.`, "Finish or abort it, then commit the files.");
  if (await git(at, ["ls-files", "--unmerged", "--", ":/"])) {
    throw failure("The index has unresolved conflicts.", "Resolve them, then commit the files.");
  }
  if (!(await isIndexFree(folder))) {
    throw failure(`The index is locked by ${join(folder, "index.lock")}.`, "If no git is running, delete that file.");
  }
  if ((await tryGit(at, ["var", "GIT_AUTHOR_IDENT"])).code === 128) {
    throw failure("git has no identity to commit with.", "Set user.name and user.email with `git config`.");
  }
}
