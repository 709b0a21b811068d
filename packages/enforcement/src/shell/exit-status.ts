import { type AndOr, type Command, type If, type Pipeline, parse, type SyntaxNode } from "unbash";
import { analyzeShell } from "./analyze.js";
import type { Step } from "./types.js";

/** A longer line is not followed, and so proves nothing. */
const MAX_CHARS = 10_000;
const MAX_NODES = 1000;
const ANYWHERE = { cwd: "/", home: "/" };
const SHELLS = /^(ba|da|z|k)?sh$/;

/** One way in which the line may have gone so far. */
interface Path {
  /** The last command exited with 0. */
  isZero: boolean;
  /** `failed` stays, once any check may have failed. */
  checks: "none" | "passed" | "failed";
  hasExited: boolean;
  pipefail: boolean;
  errexit: boolean;
}

interface Scope {
  source: string;
  isCheck: (step: Step) => boolean;
  /** The status is being tested, as on the left of `&&`, so `set -e` does not act on it. */
  isTested: boolean;
  /** Hears of each program that the line may start, and of whether the checks have passed by then. */
  onStep?: (step: Step, havePassed: boolean) => void;
  /** Nested pipes are followed more than once, so the work is capped. */
  budget: { nodes: number };
}

const START: Path = { isZero: true, checks: "none", hasExited: false, pipefail: false, errexit: false };

/**
 * Whether an exit code of 0 from this line proves that the steps which `isCheck` picks ran and passed. It does not
 * for `npm test | tail` or `npm test || true`. Each command is followed both as passing and as failing.
 */
export function exitProvesSuccess(source: string, isCheck: Scope["isCheck"]): boolean {
  if (source.length > MAX_CHARS) return false;

  try {
    const ends = follow(parse(source), [START], { source, isCheck, isTested: false, budget: { nodes: MAX_NODES } });
    return ends.every(({ isZero, checks }) => !isZero || checks === "passed");
  } catch {
    // What cannot be followed proves nothing.
    return false;
  }
}

/** Whether the line has steps that `isGated` picks, and reaches them only once those that `isCheck` picks have passed. */
export function runsOnlyAfter(source: string, isCheck: Scope["isCheck"], isGated: Scope["isCheck"]): boolean {
  if (source.length > MAX_CHARS) return false;

  const arrivals: boolean[] = [];
  const onStep = (step: Step, havePassed: boolean): void => {
    if (isGated(step)) arrivals.push(havePassed);
  };

  try {
    follow(parse(source), [START], { source, isCheck, onStep, isTested: false, budget: { nodes: MAX_NODES } });
    return arrivals.length > 0 && arrivals.every(Boolean);
  } catch {
    return false;
  }
}

function follow(node: SyntaxNode, paths: Path[], scope: Scope): Path[] {
  if (paths.length === 0) return [];
  if (--scope.budget.nodes < 0) throw new RangeError("The line is too involved to follow.");

  const ended = paths.filter(({ hasExited }) => hasExited);
  const running = paths.filter(({ hasExited }) => !hasExited);
  const all = [...ended, ...followRunning(node, running, scope)];

  return [...new Map(all.map((path) => [JSON.stringify(path), path])).values()];
}

function followRunning(node: SyntaxNode, paths: Path[], scope: Scope): Path[] {
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return node.commands.reduce((before: Path[], statement) => follow(statement, before, scope), paths);
    case "Statement":
      return node.background ? followUnseen(node, paths, scope) : follow(node.command, paths, scope);
    case "BraceGroup":
      return follow(node.body, paths, scope);
    case "Redirected":
      return follow(node.command, paths, scope);
    case "AndOr":
      return followAndOr(node, paths, scope);
    case "If":
      return followIf(node, paths, scope);
    case "Subshell":
      return stopOnError(followApart(node.body, paths, scope), scope);
    case "Pipeline":
      return followPipeline(node, paths, scope);
    case "Command":
      return stopOnError(followCommand(node, paths, scope), scope);
    default:
      return followUnseen(node, paths, scope);
  }
}

function followAndOr({ commands, operators }: AndOr, paths: Path[], scope: Scope): Path[] {
  let current = paths;

  for (const [at, command] of commands.entries()) {
    const runs = ({ isZero }: Path): boolean => at === 0 || isZero === (operators[at - 1] === "&&");
    const isTested = scope.isTested || at < commands.length - 1;

    const skipped = current.filter((path) => !runs(path));
    current = [...skipped, ...follow(command, current.filter(runs), { ...scope, isTested })];
  }
  return current;
}

function followIf(node: If, paths: Path[], scope: Scope): Path[] {
  const ends: Path[] = [];
  let untaken = paths;

  for (const branch of [node, ...node.elif]) {
    const tested = follow(branch.clause, untaken, { ...scope, isTested: true });
    const isTaken = ({ isZero, hasExited }: Path): boolean => isZero || hasExited;

    ends.push(...follow(branch.then, tested.filter(isTaken), scope));
    untaken = tested.filter((path) => !isTaken(path));
  }

  const rest = node.else ? follow(node.else, untaken, scope) : untaken.map((path) => ({ ...path, isZero: true }));
  return [...ends, ...rest];
}

function followPipeline({ commands, prefixes }: Pipeline, paths: Path[], scope: Scope): Path[] {
  let current = paths;

  for (const [at, command] of commands.entries()) {
    // Under pipefail, a failure further left decides the status.
    const hasFailed = ({ pipefail, isZero }: Path): boolean => at > 0 && pipefail && !isZero;

    const failed = followApart(command, current.filter(hasFailed), scope).map((path) => ({ ...path, isZero: false }));
    // A bare `exit` in a pipe does not see the status of the command to its left.
    const others = current.filter((path) => !hasFailed(path)).map((path) => ({ ...path, isZero: true }));
    current = [...failed, ...followApart(command, others, scope)];
  }

  const isNegated = prefixes.filter(({ type }) => type === "Negation").length % 2 === 1;
  return isNegated ? current.map((path) => ({ ...path, isZero: !path.isZero })) : stopOnError(current, scope);
}

/** Follows a subshell, whose options and `exit` do not reach the shell around it. */
function followApart(node: SyntaxNode, paths: Path[], scope: Scope, ownOptions: Partial<Path> = {}): Path[] {
  const groups = new Map<string, Path[]>();
  for (const path of paths) {
    const key = `${path.pipefail} ${path.errexit}`;
    groups.set(key, [...(groups.get(key) ?? []), path]);
  }

  return [...groups.values()].flatMap((group) => {
    const [outer = START] = group;
    const entering = group.map((path) => ({ ...path, ...ownOptions }));

    return follow(node, entering, scope).map(({ isZero, checks }) => ({ ...outer, isZero, checks }));
  });
}

function followCommand(node: Command, paths: Path[], scope: Scope): Path[] {
  const name = node.name?.value ?? "";
  const args = node.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));

  if (name === "set") return paths.map((path) => ({ ...path, ...optionsIn(args), isZero: true }));
  if (name === "false") return paths.map((path) => ({ ...path, isZero: false }));
  if (name === "exit") return paths.map((path) => ({ ...path, isZero: exitsZero(args[0], path), hasExited: true }));

  const codeAt = SHELLS.test(name) ? args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg)) + 1 : 0;
  const source = codeAt > 0 ? args[codeAt] : undefined;
  if (source !== undefined) {
    const options = { pipefail: false, errexit: false, ...optionsIn(args.slice(0, codeAt)) };
    return followApart(parse(source), paths, { ...scope, source, isTested: false }, options);
  }

  // A check among other programs sits in a substitution or in `eval`, where its status may be lost.
  const [only, ...others] = programsIn(node, scope);
  if (!only || others.length > 0 || !scope.isCheck(only) || isInsideCode(node, only))
    return followUnseen(node, paths, scope);

  report([only], paths, scope);
  return paths.flatMap((path): Path[] => [
    { ...path, isZero: true, checks: path.checks === "failed" ? "failed" : "passed" },
    { ...path, isZero: false, checks: "failed" },
  ]);
}

/** Whether the command holds shell code of its own that is not followed here, as `env sh -c "…"` does. */
function isInsideCode({ name, args }: Command, step: Step): boolean {
  // A shell that is given a file is the step itself, and its status is that of the file.
  if (SHELLS.test(step.words[0] ?? "") && step.spellings.every((spelling) => !/ -[a-z]*c[a-z]* /.test(spelling)))
    return false;

  const words = [name, ...args].map((word) => word?.text ?? "");

  return !name || words.some((word) => word === "eval" || SHELLS.test(word.replace(/.*\//, "")));
}

/** Follows what may end with any status, whatever became of a check inside it. */
function followUnseen(node: SyntaxNode, paths: Path[], scope: Scope): Path[] {
  const programs = programsIn(node, scope);
  report(programs, paths, scope);

  const hasCheck = programs.some(scope.isCheck);
  const mayExit = programs.some(({ words }) => words[0] === "exit");

  return paths.flatMap((path) => {
    const checks = hasCheck ? "failed" : path.checks;
    const going = [true, false].map((isZero) => ({ ...path, checks, isZero }));

    return mayExit ? [...going, ...going.map((each) => ({ ...each, hasExited: true }))] : going;
  });
}

function report(programs: Step[], paths: Path[], { onStep }: Scope): void {
  for (const step of programs) for (const { checks } of paths) onStep?.(step, checks === "passed");
}

function programsIn({ pos, end }: SyntaxNode, { source }: Scope): Step[] {
  return analyzeShell(source.slice(pos, end), ANYWHERE).steps.filter(({ words }) => words.length > 0);
}

function stopOnError(paths: Path[], { isTested }: Scope): Path[] {
  return paths.map((path) => (path.errexit && !path.isZero && !isTested ? { ...path, hasExited: true } : path));
}

/** A code that is not written out may be 0. */
function exitsZero(code: string | undefined, { isZero }: Path): boolean {
  if (code === undefined || code === "$?") return isZero;

  return !(Number(code) % 256 > 0);
}

/** The options that the arguments of `set`, or of a shell, turn on or off. */
function optionsIn(args: string[]): Partial<Path> {
  const options: Partial<Path> = {};

  for (const [at, arg] of args.entries()) {
    if (!/^[-+][a-zA-Z]+$/.test(arg)) continue;

    const named = arg.includes("o") ? args[at + 1] : undefined;
    if (arg.includes("e") || named === "errexit") options.errexit = arg.startsWith("-");
    if (named === "pipefail") options.pipefail = arg.startsWith("-");
  }
  return options;
}
