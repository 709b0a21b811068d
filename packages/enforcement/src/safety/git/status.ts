import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "./repository.js";

/** A file that holds something that no commit does. */
export interface Change {
  /** Absolute. */
  path: string;
  /** The index holds content that HEAD does not. */
  isStaged: boolean;
  /** The file holds content that the index does not. */
  isUnstaged: boolean;
  isConflicted: boolean;
  isUntracked: boolean;
  /** HEAD does not have the file. */
  isNew: boolean;
}

const MERGE_STATES = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge"];

function readChange(entry: string, top: string): Change {
  const [index = "", file = ""] = entry;
  const isConflicted = /^(U.|.U|AA|DD)/.test(entry);

  return {
    path: join(top, entry.slice(3)).replace(/[\\/]$/, ""),
    isStaged: !isConflicted && "MTA".includes(index),
    isUnstaged: !isConflicted && "MTA".includes(file),
    isConflicted,
    isUntracked: index === "?",
    isNew: index === "?" || index === "A" || file === "A",
  };
}

/** What a stopped merge wrote by itself can be had again by merging again. Only what was edited since is work. */
async function withoutMergeResult(repository: Repository, changes: Change[]): Promise<Change[]> {
  const isMerging = await repository.hasState(...MERGE_STATES);
  if (!isMerging && !changes.some(({ isConflicted }) => isConflicted)) return changes;

  // `git am` and older versions of git keep no record of their result. There, conflict markers mean "not yet resolved".
  const isRecorded = !(await repository.hasState("rebase-apply")) && (await repository.resolve("AUTO_MERGE", "tree"));
  if (!isRecorded) {
    const kept: Change[] = [];
    for (const change of changes) {
      const text = change.isConflicted ? await readFile(change.path, "utf8").catch(() => "") : "";
      if (!/^<{7} /m.test(text)) kept.push(change);
    }
    return kept;
  }

  const top = await repository.top();
  const counts = await repository.fields(["diff-index", "--numstat", "-z", "--no-renames", "AUTO_MERGE", "--"]);
  const edited = new Set(counts.map((count) => join(top, count.replace(/^\S+\t\S+\t/, ""))));
  return changes.filter(({ path, isUntracked }) => isUntracked || edited.has(path));
}

/** The uncommitted work on disk now. A deleted file is none, and neither is a submodule or an ignored file. */
export async function readChanges(repository: Repository, pathspecs: string[]): Promise<Change[]> {
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all"];
  const entries = await repository.fields(["status", ...options, "--", ...repository.knownPathspecs(pathspecs)]);
  if (entries.length === 0) return [];

  const top = await repository.top();
  const changes = entries
    .map((entry) => readChange(entry, top))
    .filter((change) => change.isStaged || change.isUnstaged || change.isConflicted || change.isUntracked);
  return withoutMergeResult(repository, changes);
}

/** The files that only a tree has, and those that only the index has. */
export async function compareWithIndex(
  repository: Repository,
  tree: string,
  pathspecs: string[],
): Promise<Record<"onlyInTree" | "onlyInIndex", string[]>> {
  const options = ["--cached", "--name-status", "-z", "--no-renames", "--ignore-submodules", "--diff-filter=AD"];
  const fields = await repository.fields([
    "diff-index",
    ...options,
    tree,
    "--",
    ...repository.knownPathspecs(pathspecs),
  ]);
  const top = await repository.top();

  const having = (letter: string): string[] =>
    fields.filter((_, at) => at % 2 === 1 && fields[at - 1] === letter).map((name) => join(top, name));
  return { onlyInTree: having("D"), onlyInIndex: having("A") };
}
