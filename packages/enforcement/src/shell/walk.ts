import { type AndOr, type For, forEachChild, type Pipeline, type Select, type SyntaxNode } from "unbash";
import { runCommand, runRedirected } from "./command.js";
import { assign } from "./environment.js";
import { expandWord } from "./expand.js";
import { Unparsable } from "./limits.js";
import { outputOf } from "./output.js";
import { toStep } from "./program.js";
import { rehearse } from "./rehearsal/flow.js";
import { INLINE } from "./rule.js";
import { absolute, fork, merge, type Scope, spend, type Trace } from "./scope.js";
import { unseen } from "./text.js";
import { runsCodeInZsh } from "./zsh.js";

const MAX_UNROLLED = 40;

/** Walks a loop again until nothing that it changes is still taken as known. */
function repeat(nodes: SyntaxNode[], scope: Scope, trace: Trace): void {
  const firstStep = trace.steps.length;
  let inner: Scope;
  do {
    trace.steps.length = firstStep;
    inner = fork(scope, trace);
    for (const node of nodes) trace.walk(node, inner);
  } while (merge(scope, inner));
}

function walkFor(node: For | Select, scope: Scope, trace: Trace): void {
  const name = node.name.value;
  for (const word of node.wordlist ?? []) trace.walk(word, scope);
  const values = (node.wordlist ?? []).flatMap((word) => expandWord(word, scope, trace));
  if (values.length === 0 || values.length > MAX_UNROLLED) {
    assign(name, unseen(`$${name}`), scope, trace);
    repeat([node.body], scope, trace);
    return;
  }
  for (const value of values) {
    assign(name, value, scope, trace);
    trace.walk(node.body, scope);
  }
}

/** A `cd` after `&&` is taken to have run; variables set there, and all that follows `||`, are not. */
function walkAndOr({ commands: [first, ...rest], operators }: AndOr, scope: Scope, trace: Trace): void {
  const { cwd, isCwdAssumed } = scope;
  if (first) trace.walk(first, scope);

  const chain = fork(scope, trace);
  let isSure = !isCwdAssumed;

  rest.forEach((command, i) => {
    // What follows `cd a &&` runs in that folder or not at all.
    const previous = i === 0 ? first : rest[i - 1];
    isSure &&= operators[i] === "&&" && (previous?.type === "Command" || !chain.isCwdAssumed);
    if (isSure) chain.isCwdAssumed = false;

    const branch = operators[i] === "||" ? fork(chain, trace) : chain;
    if (branch !== chain && chain.cwd !== cwd) chain.isCwdAssumed = branch.isCwdAssumed = true;

    trace.walk(command, branch);
    if (branch !== chain) merge(chain, branch);
  });
  merge(scope, chain);
  scope.cwd = chain.cwd;
  scope.isCwdAssumed ||= chain.cwd !== cwd;
  scope.stack = chain.stack;
}

function walkPipeline({ commands }: Pipeline, scope: Scope, trace: Trace): void {
  const outer = scope.piped;
  const outerFile = scope.inputFile;
  let piped = outer;
  let inputFile = outerFile;

  for (const command of commands) {
    // zsh runs the last command of a pipeline in the shell itself.
    const isInThisShell = commands.length === 1 || (scope.isZsh && command === commands.at(-1));
    const inner = isInThisShell ? scope : fork(scope, trace);
    const firstStep = trace.steps.length;

    inner.piped = piped;
    inner.inputFile = inputFile;
    trace.walk(command, inner);

    const printers = trace.steps.slice(command.type === "Command" ? -1 : firstStep);
    const texts = printers.flatMap((step) => outputOf(step) ?? []);
    piped = texts.length > 0 ? texts.join("") : undefined;

    const [program, file] = printers.at(-1)?.words ?? [];
    inputFile = program === "cat" && file !== undefined ? absolute(file, inner) : undefined;
  }
  scope.piped = outer;
  scope.inputFile = outerFile;
}

function children(node: SyntaxNode): SyntaxNode[] {
  const found: SyntaxNode[] = [];
  forEachChild(node, (child) => found.push(child));
  return found;
}

function visit(node: SyntaxNode, scope: Scope, trace: Trace): void {
  const walkChildren = (within: Scope): void => forEachChild(node, (child) => trace.walk(child, within));
  switch (node.type) {
    case "Script": {
      const error = "errors" in node ? node.errors?.[0] : undefined;
      walkChildren(scope);
      if (error) throw new Unparsable(`the command does not parse (${error.message.slice(0, 100)})`);
      break;
    }
    case "Command":
      runCommand(node, scope, trace);
      break;
    case "Redirected":
      runRedirected(node, scope, trace);
      break;
    case "Statement":
      walkChildren(node.background ? fork(scope, trace) : scope);
      break;
    case "Pipeline":
      walkPipeline(node, scope, trace);
      break;
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      spend(trace, 3 * node.text.length);
      if (!node.script) throw new Unparsable("a substitution does not parse");
      walkChildren(fork(scope, trace));
      break;
    case "ParameterExpansion":
    case "ArithmeticExpansion":
    case "BraceExpansion":
    case "ExtendedGlob":
      if (scope.isZsh && runsCodeInZsh(node)) trace.steps.push(toStep(INLINE, scope, [node.text], []));
      spend(trace, 3 * node.text.length);
      walkChildren(scope);
      break;
    case "Subshell":
    case "Coproc":
      walkChildren(fork(scope, trace));
      break;
    case "AndOr":
      walkAndOr(node, scope, trace);
      break;
    case "If":
    case "Case": {
      const [head, ...branches] = children(node);
      if (head) trace.walk(head, scope);
      for (const branch of branches) {
        const inner = fork(scope, trace);
        trace.walk(branch, inner);
        merge(scope, inner);
      }
      break;
    }
    case "For":
    case "Select":
      walkFor(node, scope, trace);
      break;
    case "While":
    case "ArithmeticFor":
      repeat(children(node), scope, trace);
      break;
    case "ArithmeticWord":
      // Arithmetic may assign to any name that it mentions.
      scope.variables.delete(node.value);
      trace.rehearsal?.assigned.add(node.value);
      walkChildren(scope);
      break;
    case "Function":
      trace.functions.set(node.name.value, node.body);
      trace.uncalled.add(node.body);
      break;
    default:
      walkChildren(scope);
  }
}

export function walk(node: SyntaxNode, scope: Scope, trace: Trace): void {
  trace.depth++;
  spend(trace, 10);
  if (!trace.rehearsal || !rehearse(node, scope, trace, trace.rehearsal)) visit(node, scope, trace);
  trace.depth--;
}
