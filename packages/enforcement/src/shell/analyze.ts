import { parse } from "unbash";
import { guessSteps } from "./foreign/guess.js";
import { cutBodies, isTooLarge, Unreadable } from "./limits.js";
import { setParameters } from "./rehearsal/programs.js";
import type { Rehearsal, World } from "./rehearsal/world.js";
import { fork, type Scope, spend, type Trace } from "./scope.js";
import { isWindowsFolder, windowsPath } from "./system.js";
import { hasMarks } from "./text.js";
import type { Effect, ShellAnalysis, ShellPlace, Step } from "./types.js";
import { walk } from "./walk.js";
import { zshAsBash } from "./zsh.js";

function firstScope({ cwd, home, shell, temporaryFolder, ignoresCase = false }: ShellPlace): Scope {
  const isWindows = isWindowsFolder(cwd);

  const variables = new Map([["HOME", home]]);
  if (temporaryFolder) variables.set("TMPDIR", temporaryFolder);

  return {
    cwd: isWindows ? windowsPath(cwd, undefined) : cwd,
    stack: [],
    variables,
    system: { isWindows, ignoresCase: ignoresCase || isWindows },
    isZsh: shell === "zsh",
  };
}

function follow(command: string, place: ShellPlace, trace: Trace, parameters?: readonly string[]): void {
  const { shell = "posix" } = place;
  const isForeign = shell !== "posix" && shell !== "zsh";

  const { code, cuts } = isForeign ? { code: command, cuts: 0 } : cutBodies(command);
  if (hasMarks(command) || code.includes("\0")) throw new Unreadable("the command holds characters that are not text");

  const scope = firstScope(place);
  if (parameters) {
    const [name = "", ...args] = parameters;
    scope.variables.set("0", name).set("BASH_SOURCE", name);
    setParameters(args, scope.variables);
  }

  if (isForeign) trace.guessCode(code, shell, scope);
  else trace.walkCode(code, scope);

  for (const trap of trace.rehearsal?.traps.splice(0) ?? []) trace.walkCode(trap, { ...scope, hasExited: false });

  // A function that the line never calls may still be run by a trap or a child shell.
  for (const body of trace.rehearsal ? [] : trace.uncalled) trace.walk(body, fork(scope, trace));
  if (trace.cutBodies.size !== cuts) throw new Unreadable("the command is too long to judge");
}

/** Says what a command line would do. Pure, and never throws: what cannot be followed ends in an `unreadable` step. */
export function analyzeShell(command: string, place: ShellPlace): ShellAnalysis {
  return analyze(command, place, undefined);
}

/**
 * Follows a line with the values that `world` gives to its variables, substitutions and tests, and tells `world` what
 * would run. Returns whether it was followed to its end. The gate never allows a call on these grounds.
 */
export function rehearseShell(command: string, place: ShellPlace, world: World): boolean {
  const steps = rehearseSteps(command, place, world);
  return !steps.some(({ kind, isGuessed }) => kind === "unreadable" && !isGuessed);
}

/** The steps that a rehearsal reaches. `parameters` are a script's name and then its arguments. */
export function rehearseSteps(code: string, place: ShellPlace, world: World, parameters?: readonly string[]): Step[] {
  return analyze(code, place, { world, assigned: new Set(), outputs: new Map(), traps: [] }, parameters).steps;
}

function analyze(
  command: string,
  place: ShellPlace,
  rehearsal: Rehearsal | undefined,
  parameters?: readonly string[],
): ShellAnalysis {
  const trace: Trace = {
    rehearsal,
    steps: [],
    work: 0,
    depth: 0,
    functions: new Map(),
    uncalled: new Set(),
    cutBodies: new Set(),
    wrappers: [],
    walk: (node, scope) => walk(node, scope, trace),
    walkCode: (code, scope) => {
      spend(trace, 2 * code.length);
      if (isTooLarge(code)) throw new Unreadable("the command is too long to judge");
      walk(parse(scope.isZsh ? zshAsBash(code) : code), scope, trace);
    },
    guessCode: (code, shell, scope) => guessSteps(code, shell, scope, trace),
  };
  const { steps } = trace;
  try {
    follow(command, place, trace, parameters);
  } catch (error) {
    steps.push({
      words: [],
      spellings: [],
      cwd: undefined,
      effect: "unknown",
      kind: "unreadable",
      reason: error instanceof Unreadable ? error.message : "the command does not parse",
      targets: [],
      hasHiddenTargets: true,
    });
  }
  const effects: Effect[] = ["writes", "unknown"];
  return { effect: effects.find((effect) => steps.some((step) => step.effect === effect)) ?? "reads", steps };
}
