// "Whose change is it?", for one call. The user may save a file at any moment, so a change is the agent's only when
// something ties it to the call.

import { ABSENT } from "./fingerprint.js";
import { covers } from "./paths.js";
import type { Difference } from "./snapshot.js";

/** A call as short as this leaves the user little time to save a file. */
export const BRIEF_CALL_MS = 2000;

export interface FileChange extends Difference {
  /** The change is the agent's. Otherwise it is uncertain: name it, and never revert or commit it. */
  isCertain: boolean;
  /** It is uncertain, and an overlapping call of another agent could have made it. */
  isContested?: boolean;
}

/** Files that a known tool writes without being told to. */
export interface ToolOutput {
  /** The files or folders that it works on. "." is the whole project. */
  under: string[];
  /** Tried on each file's path. */
  pattern: RegExp;
  /** A package manager creates its lockfile. A formatter only rewrites what is there. */
  createsFiles: boolean;
}

/** All that ties changes to one call. */
export interface Evidence {
  named: ReadonlySet<string>;
  /** The folders that it named, and that were created or removed while it ran. */
  wholeFolders: ReadonlySet<string>;
  outputs: readonly ToolOutput[];
  /** It was brief, and ran only what the agent wrote: inline code, a patch or an in-place editor. */
  isBriefEdit: boolean;
  /** What overlapping calls of other agents named, and whether one of them could write elsewhere too. */
  rivalPaths: ReadonlySet<string>;
  hasInexactRival: boolean;
}

/** Leaves out a file that only another agent's call named. */
export function attribute(differences: readonly Difference[], evidence: Evidence): FileChange[] {
  const { named, rivalPaths } = evidence;

  return differences
    .filter(({ path }) => named.has(path) || !rivalPaths.has(path))
    .map((difference) => ({ ...difference, ...judge(difference, evidence) }));
}

function judge(difference: Difference, evidence: Evidence): Omit<FileChange, keyof Difference> {
  const { path } = difference;
  if (evidence.named.has(path) || covers(evidence.wholeFolders, path)) return { isCertain: true };
  if (evidence.hasInexactRival || covers(evidence.rivalPaths, path)) return { isCertain: false, isContested: true };

  return { isCertain: evidence.isBriefEdit || evidence.outputs.some((output) => isOutput(difference, output)) };
}

function isOutput({ path, before, after }: Difference, { under, pattern, createsFiles }: ToolOutput): boolean {
  const isInReach = under.includes(".") || covers(new Set(under), path);
  const isRewrite = before !== ABSENT && after !== ABSENT;

  return isInReach && pattern.test(path) && (createsFiles || isRewrite);
}
