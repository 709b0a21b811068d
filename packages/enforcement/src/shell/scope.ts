import { posix } from "node:path";
import type { SyntaxNode } from "unbash";
import { LIMITS, REHEARSAL_LIMITS, Unreadable } from "./limits.js";
import type { Listener, Position, Rehearsal } from "./rehearsal/world.js";
import { windowsPath } from "./system.js";
import { hasMarks, isUnseen, shown } from "./text.js";
import type { ForeignShell, Step } from "./types.js";

/** What is known of one shell process. A variable that is absent is unknown. */
export interface Scope extends Position {
  stack: (string | undefined)[];
  variables: Map<string, string>;
  /** `cwd` holds only if an earlier `cd` ran and succeeded. */
  isCwdAssumed?: boolean | undefined;
  /** The variables that the line has exported or set for one program. It is replaced, never changed. */
  exported?: Readonly<Record<string, string>> | undefined;
  /** What a pipe brings to standard input, where the line spells that out. */
  piped?: string | undefined;
  /** The file that standard input comes from. */
  inputFile?: string | undefined;
  /** In a rehearsal: who hears standard output. */
  listener?: Listener | undefined;
  /** In a rehearsal: the commands that follow are not reached. */
  hasExited?: boolean;
  /** The builtin that last set `hasExited`: `exit`, `return`, `break` or `continue`. */
  leftBy?: string | undefined;
}

/** The state of one analysis. */
export interface Trace {
  steps: Step[];
  /** Set when the line is followed through the environment and the disk. */
  rehearsal?: Rehearsal | undefined;
  work: number;
  depth: number;
  functions: Map<string, SyntaxNode>;
  uncalled: Set<SyntaxNode>;
  cutBodies: Set<SyntaxNode>;
  /** Spellings of the wrappers around the shell code being walked. */
  wrappers: string[];
  walk: (node: SyntaxNode, scope: Scope) => void;
  walkCode: (code: string, scope: Scope) => void;
  guessCode: (code: string, shell: ForeignShell, scope: Scope) => void;
}

/** Where a path is read from. */
export type Origin = Pick<Scope, "cwd" | "system">;

export function spend(trace: Trace, work: number): void {
  trace.work += work;

  const limits = trace.rehearsal ? REHEARSAL_LIMITS : LIMITS;
  if (trace.work > limits.work || trace.steps.length > limits.steps || trace.depth > limits.depth) {
    throw new Unreadable("the command has too many steps or levels to judge");
  }
}

export function fork(scope: Scope, trace: Trace): Scope {
  spend(trace, 10 * (scope.variables.size + scope.stack.length));
  return { ...scope, stack: [...scope.stack], variables: new Map(scope.variables) };
}

/** Forgets whatever differs in a branch that may or may not have run. Returns whether anything was forgotten. */
export function merge(scope: Scope, branch: Scope): boolean {
  const { cwd } = scope;
  const { size } = scope.variables;
  // An export that may have run is kept, since it is only ever grounds for caution.
  scope.exported = branch.exported;
  if (cwd !== branch.cwd) scope.cwd = undefined;
  if (scope.stack.length !== branch.stack.length) scope.stack = [];
  for (const [name, value] of scope.variables) if (branch.variables.get(name) !== value) scope.variables.delete(name);
  return cwd !== scope.cwd || size !== scope.variables.size;
}

/** Keeps `..`, whose meaning depends on symbolic links. */
export function absolute(word: string, { cwd, system }: Origin): string | undefined {
  if (isUnseen(word)) return undefined;
  if (system.isWindows) return windowsPath(shown(word), cwd);
  if (cwd === undefined && !word.startsWith("/")) return undefined;

  const path = word.startsWith("/") ? word : `${cwd}/${word}`;
  const segments = shown(path).split("/");
  return `/${segments.filter((segment) => segment !== "" && segment !== ".").join("/")}`;
}

/** `cd` resolves `..` by text, unlike the programs it runs. */
export function enter(folder: string, origin: Origin): string | undefined {
  const path = hasMarks(folder) ? undefined : absolute(folder, origin);
  if (!path || path.length > 4096) return undefined;

  return origin.system.isWindows ? path : posix.normalize(path);
}
