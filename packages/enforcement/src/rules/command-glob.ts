import type { Act } from "../gate/call.js";
import { commandPattern, matchesWildcard } from "../gate/wildcard.js";
import { type Arguments, type GivenOption, readArguments, syntaxOfCommand } from "./arguments.js";
import { memoized } from "./memo.js";
import type { Syntax } from "./option-table.js";

/** One program of a command line, read for matching. */
interface Command extends Arguments {
  program: string;
  syntax: Syntax;
  /** The ways to name the program: bare, with its folder, and after each of its wrappers. */
  heads: string[];
}

interface Glob {
  pattern: string;
  words: string[];
  /** Its first word up to any wildcard. No command that starts otherwise can match. */
  start: string;
  /** Which of its words are values depends on the program that it is held to. */
  readings: Map<Syntax, { program: string; head: string; wanted: Arguments }>;
}

const compile = memoized((text): Glob => {
  // In `git commit*--no-verify*` the star also stands for the space before the option.
  const words = text.trim().replaceAll("*--", "* --").split(/\s+/);

  return {
    pattern: commandPattern(text),
    words: words.map((word) => word.replace(/^(-[A-Za-z]+)\*$/, "$1")),
    start: words[0]?.split(/[*?]/, 1)[0] ?? "",
    readings: new Map(),
  };
});

const commands = new WeakMap<Act, Command>();

/** Whether a glob matches a text as it is written. */
export function matchesText(glob: string, text: string): boolean {
  const { start, pattern } = compile(glob);
  return text.startsWith(start) && matchesWildcard(text, pattern);
}

/** Whether a step has the glob's operands in their order, and each of its options anywhere and in any spelling. */
export function matchesArguments(glob: string, act: Act): boolean {
  if (act.words.length === 0) return false;

  const compiled = compile(glob);
  const { start } = compiled;
  const command = commandOf(act);
  if (!command.heads.some((head) => head.startsWith(start))) return false;

  const { head, wanted } = readFor(compiled, command);

  // A glob that starts with `*` may leave out the subcommand, so the place of its options says nothing.
  const fits = (option: GivenOption, given: GivenOption): boolean =>
    (start === "" || option.isLeading === given.isLeading) && isSameOption(option, given);

  const wantedValues = new Set<number | undefined>();
  const givenValues = new Set<number | undefined>();

  for (const option of wanted.options) {
    const candidates = command.options.filter((given) => fits(option, given));
    const value = valueIn(wanted, option);
    const withValue = candidates.find((given) => isSameValue(value, valueIn(command, given)));

    if (withValue) {
      wantedValues.add(option.nextOperand);
      givenValues.add(withValue.nextOperand);
    } else if (candidates.length === 0 || (option.value ?? "*") !== "*") return false;
  }

  const pattern = [head, ...wanted.operands.filter((_, at) => !wantedValues.has(at)), "*"].join(" ");
  // A space inside an operand must not pass for the gap between two.
  const operands = command.operands.filter((_, at) => !givenValues.has(at)).map((word) => word.replace(/\s/g, "\0"));
  const heads = start === "" ? command.heads : command.heads.filter((name) => matchesWildcard(name, head));

  return heads.some((name) => matchesWildcard([name, ...operands].join(" "), pattern));
}

/** Parts a glob into the words that name the program, with its wrappers, and the arguments that it wants. */
function readFor({ words, readings }: Glob, { program, syntax }: Command): { head: string; wanted: Arguments } {
  const known = readings.get(syntax);
  if (known?.program === program) return known;

  const programAt = words.findIndex((word) => word === program || word.endsWith(`/${program}`));
  const headLength = Math.max(programAt, 0) + 1;
  const head = words.slice(0, headLength).join(" ");
  const reading = { program, head, wanted: readArguments(words.slice(headLength), syntax) };

  readings.set(syntax, reading);
  return reading;
}

function isSameOption({ spellings: [wanted = ""] }: GivenOption, given: GivenOption): boolean {
  return given.spellings.some((spelling) => matchesWildcard(spelling, wanted));
}

function valueIn({ operands }: Arguments, { value, nextOperand }: GivenOption): string | undefined {
  return nextOperand === undefined ? value : operands[nextOperand];
}

function isSameValue(wanted: string | undefined, given: string | undefined): boolean {
  return wanted !== undefined && given !== undefined && matchesWildcard(given, wanted);
}

function commandOf(act: Act): Command {
  const known = commands.get(act);
  if (known) return known;

  const [program = "", ...written] = act.words;
  const tail = written.map((word) => ` ${word}`).join("");
  const heads = act.spellings
    .filter((spelling) => spelling.endsWith(tail))
    .map((spelling) => spelling.slice(0, spelling.length - tail.length));

  const args = program === "git" ? withoutSubtree(written) : written;
  const syntax = syntaxOfCommand(program, args);
  const command = { ...readArguments(args, syntax), program, syntax, heads: [...new Set([program, ...heads])] };

  commands.set(act, command);
  return command;
}

/** `git subtree push` runs `git push` with the same repository and ref, and so it is with `pull` and `merge`. */
function withoutSubtree(args: string[]): string[] {
  if (!args.includes("subtree")) return args;

  const isPrefix = (at: number): boolean =>
    /^(-P|--prefix)/.test(args[at] ?? "") || /^(-P|--prefix)$/.test(args[at - 1] ?? "");
  const rest = args.filter((_, at) => !isPrefix(at));
  const [first, second = ""] = readArguments(rest, syntaxOfCommand("git", [])).operands;

  const runsIt = first === "subtree" && /^(push|pull|merge)$/.test(second);
  return runsIt ? rest.toSpliced(rest.indexOf("subtree"), 1) : args;
}
