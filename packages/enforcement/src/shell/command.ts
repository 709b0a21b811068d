import { type Assignment, type Command, forEachChild, type Redirected, type Redirection } from "unbash";
import { assign, exportVariable, judgeVariable } from "./environment.js";
import { expandValue, expandWord, quoted } from "./expand.js";
import { Unreadable } from "./limits.js";
import { runProgram, toStep } from "./program.js";
import { setParameters } from "./rehearsal/programs.js";
import { withStreams } from "./rehearsal/streams.js";
import { isHarmlessSink, writes } from "./rule.js";
import { absolute, fork, merge, type Scope, type Trace } from "./scope.js";
import { RULES } from "./table/index.js";
import { CUT_BODY, SPLIT, shown, unseen } from "./text.js";

const PRINTS_NOTHING = /^(|:|true|false|cat \/dev\/null|echo( -n)? ?|printf )$/;

/** A number that makes a scratch file's name unique cannot lead out of its folder. */
function withNumbers(path: string): string {
  const numbers = ["$$", "$RANDOM", "$(date +%s)"].map(unseen);

  return path.startsWith("/tmp/") ? numbers.reduce((text, number) => text.replaceAll(number, "0"), path) : path;
}

/** Adds a step for each writing redirection. Returns the text given on standard input, if that is written out. */
function redirect(redirections: readonly Redirection[], scope: Scope, trace: Trace): string | undefined {
  let input: string | undefined;
  for (const node of redirections) {
    forEachChild(node, (child) => trace.walk(child, scope));
    const isInput = node.operator.startsWith("<") && !node.descriptor;
    if (node.type === "HereDoc") {
      const { text, parts } = node.body;
      if (text.includes(CUT_BODY)) trace.cutBodies.add(node);
      const literal = node.delimiter?.quoted ? text : text.replace(/\\([$`\\])/g, "$1");
      if (isInput) input = parts && !node.delimiter?.quoted ? quoted(parts, scope, trace) : literal;
    } else if (node.type === "HereString") {
      if (isInput && node.target) input = expandValue(node.target, scope, trace);
    } else if (node.operator === "<" || node.operator === "<&") {
      if (isInput) input = undefined;
    } else if (node.target && !/^>\(.*\)$/s.test(node.target.text)) {
      // `>!` is left as it was inside a string's substitution.
      if (scope.isZsh && node.target.text.startsWith("!")) throw new Unreadable("a redirection cannot be followed");

      for (const path of expandWord(node.target, scope, trace)) {
        if (isHarmlessSink(path) || (node.operator === ">&" && /^(\d+-?|-)$/.test(path))) continue;
        const spelling = `${node.operator} ${shown(path)}`;
        const verdict = writes(`redirects output to ${shown(path).slice(0, 200)}`, { paths: [withNumbers(path)] });
        trace.steps.push(toStep(verdict, scope, [], [spelling]));
      }
    }
  }
  return input;
}

function inputFileOf(redirections: readonly Redirection[], scope: Scope, trace: Trace): string | undefined {
  const node = redirections.findLast(({ operator, descriptor }) => operator === "<" && !descriptor);
  return node?.type === "Redirect" && node.target ? absolute(expandValue(node.target, scope, trace), scope) : undefined;
}

export function runRedirected({ redirects, command }: Redirected, scope: Scope, trace: Trace): void {
  const input = redirect(redirects, scope, trace);
  const run = (): void => trace.walk(command, scope);

  if (trace.rehearsal) withStreams({ redirects, input, isSilent: false, run }, scope, trace, trace.rehearsal);
  else run();
}

function assignedValue({ value, append, index, name }: Assignment, scope: Scope, trace: Trace): string {
  if (trace.rehearsal && value.type === "ArrayValue") {
    const { world } = trace.rehearsal;
    const earlier = append ? [scope.variables.get(name) ?? unseen(`$${name}`)] : [];
    const words = value.elements.flatMap((word) => expandWord(word, scope, trace));
    return [...earlier, ...words.flatMap((word) => world.glob(word, scope))].join(SPLIT);
  }
  return value.type === "Word" && !append && !index ? expandValue(value, scope, trace) : unseen(`$${name}`);
}

export function runCommand(node: Command, scope: Scope, trace: Trace): void {
  const written = node.name ? [node.name, ...node.args] : [];
  for (const word of written) trace.walk(word, scope);
  const words = written.flatMap((word) =>
    word.type === "Word" ? expandWord(word, scope, trace) : `${word.name}=${assignedValue(word, scope, trace)}`,
  );
  const settings = node.prefix.filter((part) => part.type === "Assignment");
  const values = settings.map((setting) => {
    trace.walk(setting, scope);
    const value = assignedValue(setting, scope, trace);
    (words.length > 0 ? judgeVariable : assign)(setting.name, value, scope, trace);
    return [setting.name, value] as const;
  });
  const input = redirect(node.redirects, scope, trace);

  const run = (): void => {
    if (words.length === 0) return;

    const { exported, inputFile } = scope;
    scope.inputFile = inputFileOf(node.redirects, scope, trace) ?? inputFile;
    for (const [name, value] of values) exportVariable(name, value, scope);
    runWords(words, settings, input, scope, trace);
    if (values.length > 0) scope.exported = exported;
    scope.inputFile = inputFile;
  };

  const { rehearsal } = trace;
  if (!rehearsal) {
    run();
    return;
  }

  rehearsal.succeeded = undefined;
  const isSilent = PRINTS_NOTHING.test(words.join(" "));
  withStreams({ redirects: node.redirects, input, isSilent, run }, scope, trace, rehearsal);
}

function runWords(
  words: string[],
  settings: Assignment[],
  input: string | undefined,
  scope: Scope,
  trace: Trace,
): void {
  const [name = "", ...args] = words;
  const body = trace.functions.get(name);
  if (body) {
    const inner = fork(scope, trace);
    for (let i = 1; i <= 9; i++) inner.variables.set(String(i), args[i - 1] ?? unseen(`$${i}`));
    if (trace.rehearsal) setParameters(args, inner.variables);
    trace.uncalled.delete(body);
    trace.walk(body, inner);
    const parameters = [...scope.variables].filter(([variable]) => /^[1-9@]$/.test(variable));
    merge(scope, inner);
    for (const [variable, value] of parameters) scope.variables.set(variable, value);
    if (inner.hasExited && inner.leftBy === "exit") Object.assign(scope, { hasExited: true, leftBy: "exit" });
    if (trace.rehearsal) trace.rehearsal.succeeded = undefined;
    // The definition may lie in a branch that was not taken, so a known program is judged as well.
    if (!RULES.has(name)) return;
  }
  const outer = trace.wrappers;
  if (settings.length > 0) trace.wrappers = [...outer, shown([...settings.map((s) => s.text), ...words].join(" "))];
  runProgram(words, scope, trace, input);
  trace.wrappers = outer;
}
