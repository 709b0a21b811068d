import { options } from "../../shell/rule.js";
import { list } from "../../shell/text.js";

/** One start of a program, and what is known of its surroundings. */
export interface Start {
  program: string;
  args: string[];
  /** It is named by a path, as a project's own script or binary is. */
  isByPath: boolean;
  /** It runs on another machine, whose loopback address is not this one's. */
  isRemote: boolean;
  environment: Record<string, string>;
  /** The text on standard input, if that can be seen. */
  input: () => string | undefined;
  /** The text of a small file that it names, if that can be seen. */
  read: (path: string) => string | undefined;
  /** Whether a path that it names is plainly temporary. */
  isTemporary: (path: string) => boolean;
}

export interface Operand {
  text: string;
  /** Its place among the arguments. */
  index: number;
  /** It follows an option that the table does not list, so it may be that option's value. */
  mayBeValue: boolean;
}

/** A start with its arguments read. Lists of flags have spaces between them. */
export interface Invocation extends Start {
  operands: Operand[];
  has: (flags: string) => boolean;
  values: (flags: string) => string[];
  /**
   * The arguments after a subcommand, or undefined when it is another. In the pattern `volume rm|prune`, a word may also
   * hold `*`, and the word `...` stands for any number of command groups.
   */
  after: (pattern: string) => string[] | undefined;
}

/** No program gives these a value. */
const SWITCH = /^(-[yq]|--(force|yes|quiet|verbose|debug|json|insecure|silent|no-[\w-]+))$/;
/** What follows one of these is a name, and no further subcommand. */
const FINAL_VERB = /^(list|ls|describe|show|get|create|add|set|update|cp|ssh|help|find|read)$/;
/** No program nests its subcommands deeper. */
const MAX_SUBCOMMAND_WORDS = 16;

function operandsOf(args: string[], valued: ReadonlySet<string>): Operand[] {
  const operands: Operand[] = [];

  for (const [index, text] of args.entries()) {
    const previous = args[index - 1] ?? "";
    if (text.startsWith("-") || valued.has(previous)) continue;

    const mayBeValue = /^--?\w[^=]*$/.test(previous) && !SWITCH.test(previous);
    operands.push({ text, index, mayBeValue });
  }
  return operands;
}

function matchesWord(pattern: string, text: string): boolean {
  return pattern.split("|").some((choice) => {
    const [start = "", end] = choice.split("*");
    return end === undefined ? text === start : text.startsWith(start) && text.endsWith(end);
  });
}

/** The operand at which the pattern ends. */
function endOfMatch(pattern: string[], operands: Operand[]): Operand | undefined {
  const skipsGroups = pattern[0] === "...";
  const [word = "", ...rest] = skipsGroups ? pattern.slice(1) : pattern;

  for (const [at, operand] of operands.entries()) {
    if (matchesWord(word, operand.text)) return rest.length === 0 ? operand : endOfMatch(rest, operands.slice(at + 1));
    if (FINAL_VERB.test(operand.text) || !(skipsGroups || operand.mayBeValue)) break;
  }
  return undefined;
}

/** `valued` lists options that take a value. It need not be complete. */
export function readInvocation(start: Start, valued = ""): Invocation {
  const { args } = start;
  const operands = operandsOf(args, new Set(list(valued)));
  const switchedOn = args.filter((arg) => !/^--?[\w-]+=(false|none|0)$/i.test(arg));

  // Programs written in Go spell long options with one dash, which getopt would take for a cluster.
  const hasWhole = (flag: string): boolean => switchedOn.some((arg) => arg === flag || arg.startsWith(`${flag}=`));

  return {
    ...start,
    operands,
    has: (flags) => list(flags).some(hasWhole) || options(switchedOn, valued).has(flags),
    values: (flags) => options(args, `${valued} ${flags}`).values(flags),
    after: (pattern) => {
      const end = endOfMatch(list(pattern), operands.slice(0, MAX_SUBCOMMAND_WORDS));
      return end && args.slice(end.index + 1);
    },
  };
}

export function operandTexts({ operands }: Invocation): string[] {
  return operands.map(({ text }) => text);
}
