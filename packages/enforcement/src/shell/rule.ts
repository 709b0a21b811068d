import { isUnseen, list, shown } from "./text.js";
import type { Effect, ForeignShell, Step } from "./types.js";

/** A command that a program starts: an argument list, or shell code. */
export type Run =
  { words: string[]; folder?: string | undefined } | { code: string; parameters?: string[]; shell?: ForeignShell };

export interface Verdict {
  effect: Effect;
  /** Follows the program's name: "edits files in place". */
  reason: string;
  kind?: Step["kind"];
  paths?: string[];
  trees?: string[];
  /** Defaults to true for whatever is no read and names no path. */
  isHidden?: boolean;
  isIncidental?: boolean;
  /** The folder that the program changes to. */
  folder?: string | undefined;
  /** The arguments without global options. */
  plain?: string[];
  runs?: Run[];
  /** The program only starts `runs`, and is no step itself. */
  isWrapper?: boolean;
  /** A command that it starts in a container or on another machine. Its paths are not this machine's. */
  remote?: Run;
  /** `remote` may be a check as well as a read. */
  isRemoteCheckAllowed?: boolean;
}

/** `input` is the here-document or here-string on standard input. */
export type Rule = (args: string[], input?: string) => Verdict;

/** One row of the table. The examples are whole command lines, which a test runs and the bundle leaves out. */
export interface Entry {
  names: string;
  rule: Rule;
  reads?: string[];
  writes?: string[];
  checks?: string[];
  unknown?: string[];
}

export const READS: Verdict = { effect: "reads", reason: "only reads" };
export const CHECK: Verdict = { effect: "unknown", kind: "check", reason: "runs the project's tests, checks or build" };
export const INLINE: Verdict = { effect: "unknown", kind: "inline", reason: "runs code that cannot be judged" };
export const UNKNOWN: Verdict = { effect: "unknown", reason: "is not known to only read in this form" };
export const writes = (reason: string, more?: Partial<Verdict>): Verdict => ({ effect: "writes", reason, ...more });
export const WRITES: Verdict = writes("changes files or other state");
export const DESTROYS: Verdict = writes("discards work for good", { kind: "destructive" });
export const isHarmlessSink = (path: string): boolean => /^\/dev\/(null|stdout|stderr|tty|fd\/[12])$/.test(path);

/** Inline code reads when all of it can be seen and `isReadOnly` accepts it. */
export function inlineCode(code: string | undefined, isReadOnly: (code: string) => boolean): Verdict {
  return code !== undefined && !isUnseen(code) && isReadOnly(shown(code)) ? { ...READS, kind: "inline" } : INLINE;
}

/** A read unless some of `paths` are real files. */
export function outputs(paths: string[]): Verdict {
  const files = paths.filter((path) => path !== "-" && !isHarmlessSink(path));
  return files.length > 0 ? writes("writes to a file", { paths: files }) : READS;
}

export const wraps = (words: string[], folder?: string): Verdict =>
  words.length > 0 ? { ...READS, isWrapper: true, runs: [{ words, folder }] } : READS;

export const wrapsCode = (code: string | undefined, parameters: string[] = []): Verdict =>
  code === undefined || isUnseen(code)
    ? INLINE
    : { ...READS, isWrapper: true, runs: [{ code: shown(code), parameters }] };

interface Options {
  operands: string[];
  has: (flags: string) => boolean;
  values: (flags: string) => string[];
}

/**
 * Reads arguments as getopt does: clusters, attached values, `--` and abbreviated long options.
 * `valued` lists the flags that take a value. With `stopsAtOperand`, the first operand ends the options.
 */
export function options(args: string[], valued = "", stopsAtOperand = false): Options {
  const takesValue = new Set(list(valued));
  const found: [flag: string, value: string | undefined][] = [];
  const operands: string[] = [];
  const switches = new Set<string>();
  let i = 0;
  for (; i < args.length; i++) {
    const arg = args[i] ?? "";
    if (arg === "--") {
      i++;
      break;
    }
    if (!/^-./.test(arg)) {
      if (stopsAtOperand) break;
      operands.push(arg);
    } else if (arg.startsWith("--") || takesValue.has(arg.split("=", 1)[0] ?? "")) {
      const equals = arg.indexOf("=");
      if (equals > 0) found.push([arg.slice(0, equals), arg.slice(equals + 1)]);
      else found.push([arg, takesValue.has(arg) ? args[++i] : undefined]);
    } else {
      for (let at = 1; at < Math.min(arg.length, 32); at++) {
        const flag = `-${arg[at]}`;
        if (switches.has(flag)) continue;
        found.push([flag, takesValue.has(flag) ? arg.slice(at + 1) || args[++i] : undefined]);
        if (takesValue.has(flag)) break;
        switches.add(flag);
      }
    }
  }
  // A trailing * in `flags` also accepts the abbreviations of a long option.
  const matching = (flags: string): typeof found => {
    const names = list(flags);
    return found.filter(([flag]) =>
      names.some((name) => name === flag || (name.endsWith("*") && flag.length > 2 && name.startsWith(flag))),
    );
  };
  return {
    operands: operands.concat(args.slice(i)),
    has: (flags) => matching(flags).length > 0,
    values: (flags) => matching(flags).flatMap(([, value]) => value ?? []),
  };
}

type Judge = Rule | Verdict;
const apply = (judge: Judge, args: string[], input?: string): Verdict =>
  typeof judge === "function" ? judge(args, input) : judge;

export const always =
  (verdict: Verdict): Rule =>
  () =>
    verdict;

/** Judges by the first key of `cases` whose flags are present. */
export function byFlag(cases: Record<string, Judge>, otherwise: Judge, valued = ""): Rule {
  return (args, input) => {
    const { has } = options(args, valued);
    const isWholeWord = (flags: string): boolean =>
      list(flags).some((flag) => /^-\w\w/.test(flag) && args.some((arg) => arg === flag || arg.startsWith(`${flag}=`)));
    const match = Object.entries(cases).find(([flags]) => has(flags) || isWholeWord(flags));
    return apply(match?.[1] ?? otherwise, args, input);
  };
}

/** Judges by subcommand. Keys list names, `_` standing for none; `valued` lists the global flags with a value. */
export function bySubcommand(cases: Record<string, Judge>, valued = "", otherwise: Judge = UNKNOWN): Rule {
  const judges = new Map(
    Object.entries(cases).flatMap(([names, judge]) => list(names).map((n) => [n, judge] as const)),
  );
  return (args, input) => {
    const { operands } = options(args, valued, true);
    const [name = "_", ...rest] = operands;
    const judge = judges.get(name);
    if (!judge) return { ...apply(otherwise, args, input), plain: operands };
    const verdict = apply(judge, name === "_" ? args : rest, input);
    return name === "_" ? verdict : { ...verdict, reason: `${shown(name)} ${verdict.reason}`, plain: operands };
  };
}

/** Reads when one of `flags` asks for a rehearsal and nothing takes that back. */
export const dryRun =
  (flags: string, otherwise: Judge, valued = ""): Rule =>
  (args) => {
    const isRevoked = args.some((arg) => /^--(no-dry|dry-run=)/.test(arg) || arg === "false");
    return !isRevoked && options(args, valued).has(flags) ? READS : apply(otherwise, args);
  };

/** Reads when the arguments, joined by spaces, match `form`. */
export const query =
  (form: RegExp, otherwise: Judge = UNKNOWN): Rule =>
  (args, input) =>
    form.test(args.join(" ")) ? READS : apply(otherwise, args, input);

/** Reads, but writes the files that `flags` name. */
export const outputFlag =
  (flags: string, valued = ""): Rule =>
  (args) =>
    outputs(options(args, `${flags.replaceAll("*", "")} ${valued}`).values(flags));

/** Rewrites its operands, or the whole folder when there are none. */
export const rewrites =
  (valued = ""): Rule =>
  (args) => {
    const { operands } = options(args, valued);
    return writes("rewrites files", { trees: operands.length > 0 ? operands : ["."] });
  };

/** Starts the command that follows its own options and `skipped` operands. */
export const wrapper =
  (valued = "", skipped = 0, folderFlags = ""): Rule =>
  (args) => {
    const { operands, values } = options(args, `${valued} ${folderFlags}`, true);
    return wraps(operands.slice(skipped), values(folderFlags).at(-1));
  };
