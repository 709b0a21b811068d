import type { Checker, Diagnostic } from "../report.js";

/** What a log has shown of one tool's work in one package. */
export interface Run {
  /** The tool has begun, and its closing line has not come yet. */
  isOpen: boolean;
  hasFinished: boolean;
  /** It says that it failed, apart from any count. */
  hasFailed: boolean;
  /** It gave up early or ran a selection, so only a test that it names as passed is known to pass. */
  isPartial: boolean;
  /** The failures that were read, and those that the tool counted. Too few read means that some are missing. */
  read: number;
  counted: number;
  /** The same for files, since one that does not load is not counted as a test. */
  failedFiles: Set<string>;
  countedFiles: number;
  /** The test files, or Go packages, that it names. `some` may have left tests out, and `crashed` did. */
  files: Map<string, "all" | "some" | "crashed">;
  passedTests: Set<string>;
}

/** Where a reader puts what it finds. */
export interface Sink {
  root: string;
  /** The record of this reader's tool. Asking for it says that the tool has run. */
  run(): Run;
  /** A path that the tool printed, from the project's root. */
  path(printed: string): string;
  report(diagnostic: Diagnostic): void;
}

export interface Reader {
  /** Returns true for a line that belongs to this tool, which no other reader then gets. */
  take(line: string): boolean;
  /** Reports what is unfinished when the output ends. */
  end?(): void;
}

export interface ReaderKind {
  checker: Checker;
  open(sink: Sink): Reader;
}

export function finish(run: Run, counted = 0): void {
  run.isOpen = false;
  run.hasFinished = true;
  run.counted += counted;
}

/** The number before a word in a summary, such as 4 for `failed` in `4 failed, 2 passed`. */
export function countOf(summary: string, word: string): number {
  return Number(new RegExp(`\\b(\\d+) ${word}`).exec(summary)?.[1] ?? 0);
}
