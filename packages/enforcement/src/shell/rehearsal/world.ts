import type { SyntaxNode } from "unbash";
import type { Run } from "../rule.js";
import type { System } from "../system.js";
import type { Effect } from "../types.js";

/** What decides how a path or a glob is read. */
export interface Position {
  cwd: string | undefined;
  system: System;
  isZsh: boolean;
  /** Bash's option that makes `**` cross folders. */
  hasGlobstar?: boolean;
  /** Bash's option that lets `*` take hidden names. */
  hasDotglob?: boolean;
}

/** One run of a program. Its words keep their marks for globs and for what is not known. */
export interface Invocation {
  name: string;
  args: string[];
  at: Position;
  effect: Effect;
  input: string | undefined;
  /** Its output goes into a pipe, a substitution or a file. */
  isHeard: boolean;
}

/** What a program would do for the rest of the line. Whatever is left out is not known. */
export interface Outcome {
  output?: string | undefined;
  succeeds?: boolean | undefined;
  /** The commands that it starts, in place of those that the table sees. */
  runs?: Run[] | undefined;
}

export interface Redirect {
  word: string;
  at: Position;
  appends: boolean;
  /** No program writes anything there. */
  isEmpty: boolean;
}

/** The environment and the disk, which hear of each thing that a line would do, in order. Nothing is run. */
export interface World {
  /** A variable that the line does not set. `null` when it is not set at all, and undefined when nobody can tell. */
  variable(name: string): string | null | undefined;
  /** A name that no file has. */
  freshName(): string;
  glob(word: string, at: Position): string[];
  read(word: string, at: Position): string | undefined;
  redirect(redirect: Redirect): void;
  /** Follows `redirect`, once the output is known. */
  fill(word: string, at: Position, text: string | undefined): void;
  run(invocation: Invocation): Outcome;
}

/** Gathers what commands print. The text is undefined once some of it is not known. */
export interface Listener {
  text: string | undefined;
}

/** The state of an analysis that follows a line through a `World`. */
export interface Rehearsal {
  world: World;
  /** The variables that the line has set anywhere, so that the environment no longer speaks for them. */
  assigned: Set<string>;
  /** The output of each substitution, as it was last walked. */
  outputs: Map<SyntaxNode, string | undefined>;
  /** The code of the traps, which runs when the line ends. */
  traps: string[];
  /** Whether the last command succeeded, if that is known. */
  succeeded?: boolean | undefined;
  /** Code that cannot be seen may have set any variable. */
  hasSourced?: boolean;
  /** `set -e`. */
  stopsOnError?: boolean;
  /** `set -u`. */
  stopsOnUnset?: boolean;
}
