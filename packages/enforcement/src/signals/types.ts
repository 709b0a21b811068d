import type { Signal, ToolUse } from "@idumb/core";

/** `evidence` is one short line that names calls and paths, never file contents or output. */
export type Finding = {
  type: Signal["type"];
  severity: number;
  evidence: string;
  /** What to tell the model, in place of the usual response to this type. */
  advice?: string;
};

export type WatchedCall = {
  use: ToolUse;
  /** The visible write targets, relative to the project. */
  paths: string[];
  /** The call waits on purpose, so what follows it is polling and not a loop. */
  sleeps: boolean;
};

export type CallResult = {
  output: string;
  isFailure: boolean;
  /** Identifies the change, when the call changed files. */
  change?: string | undefined;
  /** The files, folders or globs of the work in hand. Given only with edits. */
  scope?: readonly string[] | undefined;
};
