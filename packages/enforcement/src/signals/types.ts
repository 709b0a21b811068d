import type { Signal } from "@idumb/core";

/** `evidence` is one short line that names calls and paths, never file contents or output. */
export type Finding = { type: Signal["type"]; severity: number; evidence: string };

/** `paths` are the visible write targets, relative to the project. */
export type SeenCall = { tool: string; args: Record<string, unknown>; paths: string[]; sleeps: boolean };

export type CallResult = {
  output: string;
  isFailure: boolean;
  /** Identifies the change, when the call changed files. */
  change?: string | undefined;
  /** The files, folders or globs of the work in hand. Given only with edits. */
  scope?: readonly string[] | undefined;
};
