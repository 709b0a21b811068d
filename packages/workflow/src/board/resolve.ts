// Resolves the conflict markers in a shared file. git pairs up lines that only look alike, such as the status lines of
// two tasks, so the text around its markers may have a field under the wrong task. Its stored versions are right.

import { mergeSharedFile } from "../merge/index.js";
import type { Sides } from "../merge/keyed.js";
import { splitConflicts } from "../merge/markers.js";
import { askGit, askGitForLines } from "./git.js";

export interface Resolution {
  text: string;
  /** git no longer has the versions that it merged, so only the markers told the sides apart. */
  isGuess: boolean;
}

/** Undefined if only a person can resolve it. */
export async function resolveConflict(root: string, path: string, text: string): Promise<Resolution | undefined> {
  const marked = splitConflicts(text);
  if (!marked) return undefined;

  const versions = await mergedVersions(root, path);
  if (!versions) {
    // The zdiff3 style moves lines out of a conflict that the base never had, so its base may not parse.
    const guess = mergeSharedFile(path, marked) ?? mergeSharedFile(path, { ...marked, base: "" });
    return guess === undefined ? undefined : { text: guess, isGuess: true };
  }

  const merged = mergeSharedFile(path, versions);
  if (merged === undefined) return undefined;

  const asGitLeftIt = splitIfMarked(await checkedOut(root, path, `AUTO_MERGE:${path}`));
  if (asGitLeftIt) {
    const edited = withEdits(path, merged, asGitLeftIt, marked);
    return edited === undefined ? undefined : { text: edited, isGuess: false };
  }

  // Nothing tells a later edit from a line that git misplaced, so the file must have neither.
  const fromMarkers = mergeSharedFile(path, { ...marked, base: versions.base });
  const isSame = fromMarkers?.replace(/\s/g, "") === merged.replace(/\s/g, "");
  return isSame ? { text: merged, isGuess: false } : undefined;
}

/** Repeats on `merged` what was edited on either side of the markers since the merge. */
function withEdits(path: string, merged: string, before: Sides<string>, now: Sides<string>): string | undefined {
  let result: string | undefined = merged;

  for (const side of ["ours", "theirs"] as const) {
    if (result === undefined || before[side] === now[side]) continue;
    result = mergeSharedFile(path, { base: before[side], ours: result, theirs: now[side] });
  }
  return result;
}

function splitIfMarked(text: string | undefined): Sides<string> | undefined {
  const sides = splitConflicts(text ?? "");

  return sides?.ours === sides?.theirs ? undefined : sides;
}

/** The index remembers the three versions after `git add` too, until the next merge or checkout. */
async function mergedVersions(root: string, path: string): Promise<Sides<string> | undefined> {
  const list = (option: string): Promise<string[]> => askGitForLines(root, "ls-files", option, "--", path);
  const unmerged = await list("--unmerged");
  const entries = (unmerged.length > 0 ? unmerged : await list("--resolve-undo")).map((line) => line.split(/\s/));

  const textOf = async (wanted: string): Promise<string | undefined> => {
    const [, id] = entries.find(([, , stage]) => stage === wanted) ?? [];
    return id && checkedOut(root, path, id);
  };

  const [base = "", ours, theirs] = await Promise.all(["1", "2", "3"].map(textOf));
  return ours === undefined || theirs === undefined ? undefined : { base, ours, theirs };
}

/** A blob with the line ends that a checkout would give it. */
function checkedOut(root: string, path: string, blob: string): Promise<string | undefined> {
  return askGit(root, "cat-file", "--filters", `--path=${path}`, blob);
}
