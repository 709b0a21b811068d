import { type Option, type Syntax, syntaxOf } from "./option-table.js";

export interface GivenOption {
  /** Every spelling that means this option. The first is the one that was written. */
  spellings: string[];
  value?: string | undefined;
  /** The operand right after an option that is not listed, which may really be its value. */
  nextOperand?: number | undefined;
  /** It stands before the first operand, in a program for which that changes whose option it is. */
  isLeading: boolean;
}

export interface Arguments {
  operands: string[];
  options: GivenOption[];
}

/** In a program that is not listed, a longer word is more likely a name, or an option with its value. */
const SHORT_BUNDLE = /^-[A-Za-z]{1,4}$/;
const MAX_BUNDLE = 32;

const BRANCH_SHORTHANDS: Record<string, string[]> = { "-D": ["-d", "-f"], "-M": ["-m", "-f"] };

const SUBCOMMAND_ALIASES = new Map([
  ["npm i", "install"],
  ["npm add", "install"],
  ["npm t", "test"],
  ["npm rm", "uninstall"],
  ["npm remove", "uninstall"],
  ["npm run-script", "run"],
  ["pnpm i", "install"],
  ["pnpm t", "test"],
  ["pnpm rm", "remove"],
  ["bun i", "install"],
]);

/** The syntax of a command, which may depend on its subcommand. */
export function syntaxOfCommand(program: string, args: readonly string[]): Syntax {
  const [subcommand] = readArguments(args, syntaxOf(program)).operands;
  return syntaxOf(program, subcommand);
}

/** Parts options from operands, so that neither their order nor their spelling matters. It also reads a glob's words. */
export function readArguments(args: readonly string[], syntax: Syntax): Arguments {
  const operands: string[] = [];
  const options: GivenOption[] = [];
  let at = 0;

  const listed = (): Syntax["options"] => (operands.length === 0 ? syntax.globalOptions : syntax.options);
  const find = (name: string): Option | undefined =>
    syntax.startsOperand && operands.length > 0 ? undefined : listed().get(name);

  const add = (name: string, option: Option | undefined, attached: string | undefined, isLast = true): void => {
    const value = attached ?? (option?.value === "required" ? args[at++] : undefined);
    const mayHaveValue = isLast && !option && value === undefined && /^[^-]/.test(args[at] ?? "");
    const isOwn = syntax.startsOperand || (syntax.program === "git" && !name.startsWith("--"));

    options.push({
      spellings: [name, ...(option?.spellings ?? [])],
      value,
      nextOperand: mayHaveValue ? operands.length : undefined,
      isLeading: isOwn && operands.length === 0,
    });
  };

  const readName = (arg: string): void => {
    const equals = arg.indexOf("=");
    const written = equals < 0 ? arg : arg.slice(0, equals);
    const name = syntax.hasSingleDashNames ? written.replace(/^--/, "-") : written;

    const option = find(name) ?? (syntax.program === "git" ? abbreviated(name, listed()) : undefined);
    add(name, option, equals < 0 ? undefined : arg.slice(equals + 1));
  };

  const readBundle = (arg: string): void => {
    for (let index = 1; index < Math.min(arg.length, MAX_BUNDLE); index++) {
      const name = `-${arg[index]}`;
      const rest = arg.slice(index + 1);
      const option = find(name);

      if (option && option.value !== "none") {
        add(name, option, rest.replace(/^=/, "") || undefined);
        return;
      }

      const meant = (syntax.subcommand === "branch" && BRANCH_SHORTHANDS[name]) || [name];
      for (const one of meant) add(one, find(one), undefined, rest === "");
    }
  };

  const readOperand = (arg: string): void => {
    // A refspec forces its own ref with `+`, and deletes it with `:`.
    const isRefspec = syntax.subcommand === "push" && operands.length > 0 && /^[+:]./.test(arg);
    if (isRefspec) {
      const name = arg.startsWith("+") ? "--force" : "--delete";
      add(name, find(name), undefined);
    }
    const alias = operands.length === 0 ? SUBCOMMAND_ALIASES.get(`${syntax.program} ${arg}`) : undefined;
    operands.push(alias ?? (isRefspec ? arg.slice(1) : arg));
  };

  let hasEnded = false;
  while (at < args.length) {
    const arg = args[at++] ?? "";

    if (hasEnded || !isOption(arg)) readOperand(arg);
    else if (arg === "--") {
      hasEnded = !syntax.forwardsOptions;
      if (hasEnded) options.push({ spellings: [arg], isLeading: false });
    } else if (arg.startsWith("--") || syntax.hasSingleDashNames) readName(arg);
    else if (syntax.isListed || SHORT_BUNDLE.test(arg)) readBundle(arg);
    else readName(arg);
  }
  return { operands, options };
}

/** Quoted text may start with a dash, as a list in a message does. */
function isOption(arg: string): boolean {
  return /^-\S/.test(arg) && !/^--[^=\s]*\s/.test(arg);
}

/** git takes any start of a long option that fits no other. */
function abbreviated(name: string, options: Syntax["options"]): Option | undefined {
  if (name.length < 5) return undefined;

  const fitting = [...options].filter(([spelling]) => spelling.startsWith(name));
  return fitting.length === 1 ? fitting[0]?.[1] : undefined;
}
