import {
  type AndOr,
  type Case,
  type For,
  forEachChild,
  type If,
  type Pipeline,
  type SyntaxNode,
  type TestExpression,
  type While,
} from "unbash";
import { assign } from "../environment.js";
import { expandValue, expandWord } from "../expand.js";
import { options } from "../rule.js";
import { fork, merge, type Scope, type Trace } from "../scope.js";
import { hasMarks, isUnseen, shown } from "../text.js";
import { matchesName } from "./names.js";
import { parametersOf } from "./programs.js";
import type { Listener, Rehearsal } from "./world.js";

const MAX_ROUNDS = 40;

/** Walks the nodes whose course depends on what the world says. Returns false for one that it leaves to the plain walk. */
export function rehearse(node: SyntaxNode, scope: Scope, trace: Trace, rehearsal: Rehearsal): boolean {
  if (scope.hasExited) return true;

  switch (node.type) {
    case "AndOr":
      walkAndOr(node, scope, trace, rehearsal);
      return true;
    case "If":
      walkIf(node, scope, trace, rehearsal);
      return true;
    case "Pipeline":
      walkPipeline(node, scope, trace, rehearsal);
      return true;
    case "For":
      return walkFor(node, scope, trace, rehearsal);
    case "While":
      return walkReadLoop(node, scope, trace) || walkArgumentLoop(node, scope, trace, rehearsal);
    case "Case":
      return walkCase(node, scope, trace);
    case "TestCommand":
      trace.walk(node.expression, scope);
      rehearsal.succeeded = holds(node.expression, scope, trace, rehearsal);
      return true;
    case "CommandExpansion":
    case "ProcessSubstitution":
      if (node.script) rehearsal.outputs.set(node, listenTo(node.script, fork(scope, trace), trace));
      return node.script !== undefined;
    default:
      return false;
  }
}

function listenTo(node: SyntaxNode, scope: Scope, trace: Trace): string | undefined {
  const listener: Listener = { text: "" };
  scope.listener = listener;
  trace.walk(node, scope);

  return listener.text;
}

/** Walks a node, and says whether it succeeds, if that is known. */
function attempt(node: SyntaxNode, scope: Scope, trace: Trace, rehearsal: Rehearsal): boolean | undefined {
  rehearsal.succeeded = undefined;
  trace.walk(node, scope);

  const [first, second] = node.type === "CompoundList" ? node.commands : [];
  const { type } = first && !second ? first.command : node;
  return /^(Command|TestCommand|AndOr|Pipeline)$/.test(type) ? rehearsal.succeeded : undefined;
}

function walkMaybe(node: SyntaxNode, scope: Scope, trace: Trace): void {
  const branch = fork(scope, trace);
  trace.walk(node, branch);
  if (!branch.hasExited) merge(scope, branch);
}

/** Where nothing says otherwise, a command before `&&` is taken to succeed. */
function walkAndOr({ commands, operators }: AndOr, scope: Scope, trace: Trace, rehearsal: Rehearsal): void {
  let succeeded: boolean | undefined = true;

  for (const [index, command] of commands.entries()) {
    const needsSuccess = operators[index - 1] !== "||";
    if (scope.hasExited) break;

    if (succeeded === needsSuccess) {
      succeeded = attempt(command, scope, trace, rehearsal);
    } else if (succeeded === undefined && needsSuccess) {
      if (attempt(command, scope, trace, rehearsal) === false) succeeded = false;
      scope.hasExited = false;
    } else if (succeeded === undefined) {
      walkMaybe(command, scope, trace);
    }
  }
  rehearsal.succeeded = succeeded;
}

function walkIf(node: If, scope: Scope, trace: Trace, rehearsal: Rehearsal): void {
  let isCertain = true;
  const enter = (body: SyntaxNode): void => (isCertain ? trace.walk(body, scope) : walkMaybe(body, scope, trace));

  for (const branch of [node, ...node.elif]) {
    const succeeded = attempt(branch.clause, scope, trace, rehearsal);
    isCertain &&= succeeded !== undefined;

    if (succeeded !== false) enter(branch.then);
    if (succeeded) return;
  }
  if (node.else) enter(node.else);
}

function walkPipeline({ commands, prefixes }: Pipeline, scope: Scope, trace: Trace, rehearsal: Rehearsal): void {
  let { piped } = scope;
  let succeeded: boolean | undefined;

  for (const command of commands) {
    const inner = commands.length === 1 ? scope : { ...fork(scope, trace), piped };
    if (command === commands.at(-1)) succeeded = attempt(command, inner, trace, rehearsal);
    else piped = listenTo(command, inner, trace);
  }

  const isNegated = prefixes.some(({ type }) => type === "Negation");
  rehearsal.succeeded = succeeded === undefined ? undefined : succeeded !== isNegated;
}

/** A `case` whose word and patterns are known. */
function walkCase({ word, items }: Case, scope: Scope, trace: Trace): boolean {
  const value = expandValue(word, scope, trace);
  const patterns = items.map((item) => item.pattern.map((pattern) => expandValue(pattern, scope, trace)));
  if (hasMarks(value) || patterns.flat().some((pattern) => isUnseen(pattern) || pattern.includes("("))) return false;

  let fallsThrough = false;
  for (const [at, { body, terminator = ";;" }] of items.entries()) {
    if (!fallsThrough && !patterns[at]?.some((pattern) => matchesName(value, shown(pattern)))) continue;

    trace.walk(body, scope);
    if (terminator === ";;") break;
    fallsThrough = terminator === ";&";
  }
  return true;
}

/** One round of a loop. Returns whether the loop goes on. */
function walkRound(body: SyntaxNode, scope: Scope, trace: Trace): boolean {
  trace.walk(body, scope);

  const goesOn = !scope.hasExited || scope.leftBy === "continue";
  scope.hasExited &&= scope.leftBy === "exit";
  return goesOn;
}

/** The loops by which a script reads its arguments: `while getopts …`, and a test of `$#` or `$1`. */
function walkArgumentLoop({ kind, clause, body }: While, scope: Scope, trace: Trace, rehearsal: Rehearsal): boolean {
  const parameters = parametersOf(scope.variables);
  const test = clause.commands[0]?.command;
  if (kind !== "while" || !parameters || !test) return false;

  if (test.type === "Command" && test.name?.value === "getopts") {
    const [letters = "", name = ""] = test.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
    const valued = (letters.match(/\w(?=:)/g) ?? []).map((letter) => `-${letter}`);
    const { has, values } = options(parameters, valued.join(" "), true);

    for (const letter of letters.match(/\w/g)?.filter((each) => has(`-${each}`)) ?? []) {
      assign(name, letter, scope, trace);
      assign("OPTARG", values(`-${letter}`).at(-1) ?? "", scope, trace);
      if (!walkRound(body, scope, trace)) break;
    }
    return true;
  }

  if (!mentionsParameters(test)) return false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const isCount = test.type === "ArithmeticCommand";
    const holds = isCount ? parametersOf(scope.variables)?.some(() => true) : attempt(clause, scope, trace, rehearsal);

    if (holds === undefined) return false;
    if (!holds || !walkRound(body, scope, trace)) return true;
  }
  return false;
}

function mentionsParameters(node: SyntaxNode): boolean {
  let isFound = "text" in node && /\$\{?[#1]/.test(String(node.text));
  forEachChild(node, (child) => {
    isFound ||= mentionsParameters(child);
  });
  return isFound;
}

function walkFor({ name, wordlist, body }: For, scope: Scope, trace: Trace, { world }: Rehearsal): boolean {
  for (const word of wordlist ?? []) trace.walk(word, scope);
  const words = wordlist?.flatMap((word) => expandWord(word, scope, trace)) ?? scope.variables.get("@")?.split("\0");
  if (!words) return false;

  for (const value of words.flatMap((word) => world.glob(word, scope))) {
    assign(name.value, value, scope, trace);
    walkRound(body, scope, trace);
  }
  return true;
}

/** `while read name`, with input that is known. */
function walkReadLoop({ kind, clause, body }: While, scope: Scope, trace: Trace): boolean {
  const first = clause.commands[0]?.command;
  const read = first?.type === "AndOr" ? first.commands[0] : first;
  const { piped } = scope;
  if (kind !== "while" || read?.type !== "Command" || read.name?.value !== "read" || piped === undefined) return false;

  const args = read.args.map((arg) => (arg.type === "Word" ? arg.value : arg.text));
  const { operands, has, values } = options(args, "-d -p -n -t -u -a");
  const names = operands.length > 0 ? operands : ["REPLY"];
  const isSplitOtherwise = names.length > 1 && read.prefix.length > 0;
  if (has("-n -u -a") || isSplitOtherwise) return false;

  const delimiter = has("-d") ? values("-d")[0] || "\0" : "\n";
  scope.piped = undefined;

  for (const line of piped.split(delimiter).filter(Boolean)) {
    const fields = names.length > 1 ? line.trim().split(/\s+/) : [line];
    for (const [index, name] of names.entries()) {
      assign(name, fields.slice(index, index === names.length - 1 ? undefined : index + 1).join(" "), scope, trace);
    }
    walkRound(body, scope, trace);
  }
  return true;
}

/** The simple forms of `[[ … ]]`, which mean what they mean to `test`. */
function holds(test: TestExpression, scope: Scope, trace: Trace, rehearsal: Rehearsal): boolean | undefined {
  const ask = (args: string[]): boolean | undefined =>
    rehearsal.world.run({ name: "[[", args, at: scope, effect: "reads", input: undefined, isHeard: false }).succeeds;

  if (test.type === "TestUnary") return ask([test.operator, expandValue(test.operand, scope, trace)]);
  if (test.type === "TestGroup") return holds(test.expression, scope, trace, rehearsal);
  if (test.type === "TestBinary") {
    return ask([expandValue(test.left, scope, trace), test.operator, expandValue(test.right, scope, trace)]);
  }
  if (test.type === "TestNot") {
    const inner = holds(test.operand, scope, trace, rehearsal);
    return inner === undefined ? undefined : inner === (test.negations.length % 2 === 0);
  }

  const decisive = test.operator === "||";
  const answers = test.operands.map((operand) => holds(operand, scope, trace, rehearsal));
  if (answers.includes(decisive)) return decisive;
  return answers.includes(undefined) ? undefined : !decisive;
}
