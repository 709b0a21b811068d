import { LIMITS, Unreadable } from "../limits.js";
import { runProgram, toStep } from "../program.js";
import { READS, UNKNOWN, writes } from "../rule.js";
import { type Scope, spend, type Trace } from "../scope.js";
import { programName } from "../system.js";
import { RULES } from "../table/index.js";
import { GLOB, shown, unseen } from "../text.js";
import type { ForeignShell } from "../types.js";
import { isListedRead, posixEquivalent, readArguments } from "./commands.js";
import { type Statement, splitStatements } from "./split.js";

const HOME = /^(~|\$home|\$env:(userprofile|home)|%userprofile%)(?=$|[\\/])/i;
const FOLDER = /^(\$pwd|%cd%)(?=$|[\\/])/i;
const KEYWORD = /^(and|or|not|if|else|while|begin|do|call|return)$/i;
const LISTS_FILES = /^(get-childitem|gci|dir|ls|get-item|gi)$/i;

const SHELL_NAMES: Record<ForeignShell, string> = { powershell: "PowerShell", cmd: "cmd", other: "this shell" };

/** Adds the steps that a line seems to have, in a shell for which there is no parser. */
export function guessSteps(code: string, shell: ForeignShell, scope: Scope, trace: Trace): void {
  if (code.length > LIMITS.foreignCode) throw new Unreadable("the command is too long to judge");

  const { statements, isPlain } = splitStatements(code, shell);
  const firstStep = trace.steps.length;

  try {
    let listed: string[] = [];
    for (const statement of statements) {
      const words = commandOf(statement, shell).map((word) => expand(withInherited(word, trace), shell, scope));
      if (statement.after !== "|") listed = [];

      addRedirections(statement, shell, scope, trace);
      if (words.length > 0) addProgram(words, listed, shell, scope, trace);
      if (LISTS_FILES.test(words[0] ?? "")) listed = readArguments(words.slice(1), shell).paths;
    }

    if (!isPlain) {
      const reason = `has more than plain words and pipes, which cannot be judged in ${SHELL_NAMES[shell]}`;
      trace.steps.push(toStep({ effect: "unknown", kind: "unreadable", reason }, scope, [], []));
    }
  } finally {
    for (const step of trace.steps.slice(firstStep)) step.isGuessed = true;
  }
}

/** The words of the program that a statement runs. A string or a variable by itself runs none. */
function commandOf({ words, after }: Statement, shell: ForeignShell): string[] {
  const isAssignment = words[0]?.startsWith("$") && words[1] === "=";
  const start = isAssignment ? 2 : words.findIndex((word) => !KEYWORD.test(word));
  const [program, ...args] = start < 0 ? [] : words.slice(start);
  if (program === undefined) return [];

  const isExpression = shell === "powershell" && after !== "&" && /^['"$[@]/.test(program);
  return isExpression ? [] : [program.replace(/^[@^]/, ""), ...args];
}

/** In a rehearsal, the environment's variables are known. */
function withInherited(word: string, { rehearsal }: Trace): string {
  if (!rehearsal || word.startsWith("'")) return word;

  const inherited = (text: string, ...names: string[]): string =>
    rehearsal.world.variable(names[0] ?? names[1] ?? "") || text;
  return word.replace(/\$env:(\w+)|%(\w+)%/gi, inherited);
}

function expand(word: string, shell: ForeignShell, { cwd, variables }: Scope): string {
  if (/^@['"]/.test(word)) return unseen("a here-string");
  if (shell !== "cmd" && /^'[^']*'$/.test(word)) return word.slice(1, -1);

  const text = word
    .replace(shell === "cmd" ? /"([^"]*)"/g : /"([^"]*)"|'([^']*)'/g, shell === "cmd" ? "$1" : "$1$2")
    .replace(HOME, (name) => variables.get("HOME") ?? unseen(name))
    .replace(FOLDER, (name) => cwd ?? unseen(name));

  return text.replace(shell === "cmd" ? /%\w+%/g : /\$[\w:]*/g, unseen).replace(/[*?]/g, `${GLOB}$&`);
}

function addRedirections({ outputs, appended }: Statement, shell: ForeignShell, scope: Scope, trace: Trace): void {
  for (const output of outputs) {
    const path = expand(shell === "other" ? output : output.replaceAll("\\", "/"), shell, scope);
    const verdict = writes(`redirects output to ${shown(path).slice(0, 200)}`, { paths: [path] });

    spend(trace, path.length);
    trace.rehearsal?.world.redirect({ word: path, at: scope, appends: appended.includes(output), isEmpty: false });
    trace.steps.push(toStep(verdict, scope, [], [`> ${shown(path)}`]));
  }
}

function addProgram(words: string[], piped: string[], shell: ForeignShell, scope: Scope, trace: Trace): void {
  const [program = "", ...args] = words;
  const name = programName(program, { isWindows: shell !== "other", ignoresCase: shell !== "other" });
  const isListed = isListedRead(name, shell) && !/[\\/]/.test(program);
  const equivalent = posixEquivalent(name, args, shell, piped);
  const spellings = [words, [name, ...args]].map((spelling) => shown(spelling.join(" ")));

  if (isListed && !equivalent && !RULES.has(name)) {
    spend(trace, words.join().length);
    trace.steps.push(toStep(READS, scope, [name, ...args.map(shown)], spellings));
    return;
  }

  const firstStep = trace.steps.length;
  const outer = trace.wrappers;
  trace.wrappers = [...outer, ...spellings];
  runProgram(equivalent ?? (/[\\/]/.test(program) ? words : [name, ...args]), scope, trace);
  trace.wrappers = outer;

  // The table describes POSIX programs, and here the same name may be an alias for something else.
  for (const step of isListed ? [] : trace.steps.slice(firstStep)) {
    if (step.effect !== "reads") continue;

    step.effect = UNKNOWN.effect;
    step.reason = `${shown(name).slice(0, 80)} is not among the few known reads in ${SHELL_NAMES[shell]}`;
    step.hasHiddenTargets = true;
  }
}
