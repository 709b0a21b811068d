import { list } from "../../shell/text.js";

/** A git subcommand's arguments. Options are asked for by their last name in the declaration. */
export interface Arguments {
  /** All that is no option, on both sides of `--`. */
  operands: string[];
  /** The operands after `--`, when there is one. */
  afterDashes: string[] | undefined;
  /** Whether any of these options is on. */
  has: (...names: string[]) => boolean;
  /** The option's value for each time it is given, empty where it has none. */
  values: (name: string) => string[];
}

interface Option {
  name: string;
  spellings: string[];
  value: "none" | "required" | "attached";
}

/** Text that only the shell, `xargs` or `find` can fill in. `stash@{0}` and `HEAD^{}` are git's own. */
export const isUnknown = (word: string): boolean => /[$`]|(?<!\^)\{\}/.test(word);

function declare(declaration: string): Option[] {
  return list(`${declaration} h|help`).map((text) => {
    const spellings = text.replace(/[=?]$/, "").split("|");
    const takes = text.endsWith("?") ? "attached" : "none";
    return { name: spellings.at(-1) ?? "", spellings, value: text.endsWith("=") ? "required" : takes };
  });
}

function longOption(options: Option[], written: string): Option | undefined {
  const exact = options.find(({ name }) => name === written);
  return exact ?? options.find(({ name }) => written !== "" && name.length > 1 && name.startsWith(written));
}

/**
 * Reads arguments as gitcli(7) describes: clusters, attached values, abbreviations, and `--no-x` taking back `--x`.
 * In `declaration`, `f|force` is a switch, `s|source=` takes a value, and `prune?` takes one only when it is attached.
 * An option that is not declared counts as a switch that changes nothing.
 */
export function readArguments(args: readonly string[], declaration: string): Arguments {
  const options = declare(declaration);
  const found = new Map<string, string[]>();
  const operands: string[] = [];
  let afterDashes: string[] | undefined;
  let at = 0;

  const add = ({ name, value }: Option, attached: string | undefined): void => {
    const text = attached ?? (value === "required" ? args[at++] : undefined);
    found.set(name, found.get(name) ?? []);
    found.get(name)?.push(text ?? "");
  };

  const readLong = (arg: string): void => {
    const [, written = "", attached] = /^--([^=]*)(?:=(.*))?$/s.exec(arg) ?? [];
    const option = longOption(options, written);
    if (option) add(option, attached);
    else found.delete(longOption(options, written.startsWith("no-") ? written.slice(3) : `no-${written}`)?.name ?? "");
  };

  const readCluster = (arg: string): void => {
    for (let index = 1; index < arg.length; index++) {
      const option = options.find(({ spellings }) => spellings.includes(arg.charAt(index)));
      if (!option) continue;

      const takesRest = option.value !== "none";
      add(option, (takesRest && arg.slice(index + 1)) || undefined);
      if (takesRest) return;
    }
  };

  while (at < args.length && !afterDashes) {
    const arg = args[at++] ?? "";
    if (arg === "--") afterDashes = args.slice(at);
    else if (arg.startsWith("--")) readLong(arg);
    else if (/^-./.test(arg)) readCluster(arg);
    else operands.push(arg);
  }

  return {
    operands: [...operands, ...(afterDashes ?? [])],
    afterDashes,
    has: (...names) => names.some((name) => found.has(name)),
    values: (name) => found.get(name) ?? [],
  };
}
