// Follows shell code to the steps that it reaches, given its arguments. Nothing is run.

import { existsSync, statSync } from "node:fs";
import { delimiter, posix, resolve } from "node:path";
import { isUnknown } from "../safety/git/arguments.js";
import { shellLine } from "../safety/git/shell-line.js";
import { rehearseSteps } from "../shell/analyze.js";
import type { ShellPlace, Step } from "../shell/index.js";
import { Unreadable } from "../shell/limits.js";
import { outputOf } from "../shell/output.js";
import { matchesName } from "../shell/rehearsal/names.js";
import type { Invocation, Outcome, Position, World } from "../shell/rehearsal/world.js";
import { absolute } from "../shell/scope.js";
import { hasMarks, isUnseen, shown, unseen } from "../shell/text.js";
import type { ProjectFiles } from "./launch.js";

const MAX_SOURCED = 20;
const MAX_STEPS = 2000;

const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  "-eq": (a, b) => a === b,
  "-ne": (a, b) => a !== b,
  "-gt": (a, b) => a > b,
  "-ge": (a, b) => a >= b,
  "-lt": (a, b) => a < b,
  "-le": (a, b) => a <= b,
};

/** A start of git. Its words and its input keep the marks of what is not known. */
export interface GitRun {
  args: string[];
  cwd: string | undefined;
  input: string | undefined;
}

export interface Reached {
  steps: Step[];
  gitRuns: GitRun[];
  /** The project's files that the code takes in with `source`. Their steps are among `steps`. */
  sourced: string[];
}

interface Start {
  parameters?: readonly string[] | undefined;
  /** The variables that the line gives to the code. */
  environment?: Readonly<Record<string, string>> | undefined;
}

export function reach(code: string, place: ShellPlace, files: ProjectFiles, start: Start = {}): Reached {
  const { parameters, environment = {} } = start;
  const gitRuns: GitRun[] = [];
  const sourced: string[] = [];
  let stepsLeft = MAX_STEPS;

  const read = (word: string, at: Position): string | undefined => {
    const path = pathOf(word, at);
    return path === undefined ? undefined : files.read(path);
  };

  const source = ({ args: [word = "", ...args], at }: Invocation): Outcome => {
    const path = pathOf(word, at);
    const text = path !== undefined && files.holds(path) && sourced.length < MAX_SOURCED && files.read(path);
    if (!text) return {};

    sourced.push(path);
    const named = `${shellLine("export", [`BASH_SOURCE=${path}`])}\n${text}`;
    return { runs: [{ code: named, parameters: [parameters?.[0] ?? "sh", ...args] }] };
  };

  const world: World = {
    // The values of this process's variables may be secret, so only their absence is told.
    variable: (name) => markUnknown(environment[name]) ?? (process.env[name] === undefined ? null : undefined),
    freshName: () => unseen("?"),
    glob: (word) => [word],
    read,
    redirect: ({ word, at, appends }) => {
      if (!appends) world.fill(word, at, undefined);
    },
    fill: (word, at, text) => {
      const path = pathOf(word, at);
      if (path !== undefined) files.written.set(path, text);
    },
    run: (invocation) => {
      const { name, args, at, input } = invocation;
      if (stepsLeft-- === 0) throw new Unreadable("the code has too many steps to follow");

      if (name === "git") gitRuns.push({ args, cwd: at.cwd, input });
      if (name === "source" || name === ".") return source(invocation);
      if (name !== "cat" || args.length === 0 || args[0] === "-") return outcomeOf(invocation, files);

      if (!invocation.isHeard) return {};

      const texts = args.map((word) => read(word, at));
      return { output: texts.includes(undefined) ? undefined : texts.join("") };
    },
  };

  const steps = rehearseSteps(
    code,
    place,
    world,
    parameters?.map((word) => markUnknown(word) ?? ""),
  );
  return { steps, gitRuns, sourced };
}

function markUnknown(word: string | undefined): string | undefined {
  return word !== undefined && isUnknown(word) ? unseen(word) : word;
}

function pathOf(word: string, at: Position): string | undefined {
  const path = absolute(word, at);
  return path === undefined ? undefined : resolve(path);
}

/** The builtins by which scripts find their own folder, build text and choose a branch. */
function outcomeOf({ name, args, at, input }: Invocation, files: ProjectFiles): Outcome {
  const last = args.at(-1) ?? "";
  const line = (text: string | undefined): Outcome =>
    text === undefined || isUnseen(last) ? {} : { output: `${text}\n` };

  if (name === "test" || name === "[[") return { succeeds: holds(args, at, name === "[[") };
  if (name === "[") return { succeeds: holds(args.slice(0, -1), at, false) };
  if (name === "true" || name === ":" || name === "false") return { output: "", succeeds: name !== "false" };
  if (name === "which" || name === "type" || name === "hash" || (name === "command" && args[0] === "-v")) {
    // The user's shell may have a longer PATH, so only a program's presence is certain.
    const folders = (process.env.PATH ?? "").split(delimiter);
    return /^[\w.-]+$/.test(last) && folders.some((folder) => existsSync(resolve(folder, last)))
      ? { succeeds: true }
      : {};
  }
  if (name === "cd") return { output: "" };
  if (name === "pwd") return line(at.cwd);
  if (name === "dirname") return line(posix.dirname(last));
  if (name === "realpath" || name === "readlink") return line(pathOf(last, at));
  if (name === "git" && args.join(" ") === "rev-parse --show-toplevel") return line(files.root);

  return { output: outputOf({ words: [name, ...args], input }) };
}

/** Undefined when the answer is not known. A file that is absent now may be made by then. */
function holds(args: string[], at: Position, takesPatterns: boolean): boolean | undefined {
  const [first = "", second = "", third = ""] = args;
  if (args.some(isUnseen) || hasMarks(first)) return undefined;

  if (first === "!" && args.length > 1) {
    const inner = holds(args.slice(1), at, takesPatterns);
    return inner === undefined ? undefined : !inner;
  }
  if (args.length <= 1) return first !== "";

  if (args.length === 2) {
    if (first === "-n" || first === "-z") return (second === "") === (first === "-z");

    const path = /^-[edf]$/.test(first) ? pathOf(second, at) : undefined;
    if (path === undefined || !existsSync(path)) return undefined;
    return first === "-e" || statSync(path).isDirectory() === (first === "-d");
  }
  if (args.length > 3) return undefined;

  if (!/^(==?|!=)$/.test(second)) return COMPARISONS[second]?.(Number(first), Number(third));
  return (takesPatterns ? matchesName(first, shown(third)) : first === third) === (second !== "!=");
}
