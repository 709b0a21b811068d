import type { RecordedCheck } from "@idumb/core";

export type CheckKind = RecordedCheck["kinds"][number];

/** What one program checks. */
export type Coverage = Pick<RecordedCheck, "kinds" | "isNarrow">;

/** One test run, build, type check or lint run among those that a command line starts. */
export interface CheckPart extends Coverage {
  /** An exit code of 0 from the whole line proves that it passed. */
  isProvenByExit: boolean;
  /** The next part runs only if this one has passed. */
  guardsNext: boolean;
}

/** Text by which the line itself prints how its checks ended. */
export type StatusEcho =
  /** `echo "exit: $?"`: the words around the code. */
  | { before: string; after: string }
  /** `&& echo OK || echo BAD`. */
  | { passed: string | undefined; failed: string };

/** What a line edits after its last check, which therefore did not see it. */
export interface LaterEdits {
  /** Relative to the project's root, or absolute outside it. */
  paths: string[];
  /** It takes work back from the stash, so the check ran without that work. */
  popsStash: boolean;
}

/** A shell command that runs checks, as plain JSON. */
export interface CheckRun {
  command: string;
  /** In the order in which they run. Never empty. */
  parts: CheckPart[];
  /** Nothing that follows the checks can fail, so an exit code other than 0 is theirs. */
  ownsFailure: boolean;
  echo?: StatusEcho | undefined;
  /** A filter such as `grep` may drop the lines that tell of a failure. */
  isFiltered?: boolean;
  /** Only this many lines from the start of the output are shown. */
  headLines?: number | undefined;
  laterEdits?: LaterEdits | undefined;
  /** It runs one check before and after an edit, and its output does not say which lines are of which run. */
  isComparison?: boolean;
}

export type CheckOutcome = Pick<RecordedCheck, "kinds" | "isNarrow" | "result" | "summary">;
