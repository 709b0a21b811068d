import type { Invocation } from "./invocation.js";

/** `what` follows the command in a sentence, and `instead` is a whole sentence that names a safer way. */
export interface Harm {
  what: string;
  instead?: string | undefined;
}

/** A form of a command that does harm. All of its conditions must hold. */
export interface Danger extends Harm {
  /** Subcommands, one of which must match. `Invocation.after` describes the patterns. */
  commands?: string[];
  /** Flags, one of which must be given. */
  flags?: string;
  /** Flags, none of which may be given. */
  unless?: string;
  when?: (invocation: Invocation) => boolean;
}

/** A command that a program starts in turn. */
export interface Launch {
  /** An argument list, or shell code. With neither, a shell reads standard input. */
  command: string[] | string;
  /** Where it runs, if not on this machine's own files. */
  site?: Site;
}

export interface Site {
  /** Ends a clause: "on another machine". */
  where: string;
  isRemote: boolean;
  /** The folder that the command starts in. */
  folder?: string | undefined;
  /** For a new container, the only folders whose files outlive it. */
  mounts?: string[];
}

/** One row of a table. The examples are whole command lines, which a test runs and the bundle leaves out. */
export interface Tool {
  names: string;
  /** Options that take a value. */
  valued?: string;
  /** Its own flags for a dry run, beyond the common ones. */
  rehearsals?: string;
  /** Subcommands that lose nothing, though a danger would match them. */
  harmless?: string[];
  /** Whether it is aimed at something disposable, such as a test database. */
  isDisposable?: (invocation: Invocation) => boolean;
  /** The first that matches counts. */
  dangers?: Danger[];
  /** For harm that lies in a language of the tool's own, such as SQL. */
  judge?: (invocation: Invocation) => Harm | undefined;
  launches?: (invocation: Invocation) => Launch | undefined;
  stops: string[];
  passes: string[];
}

const REHEARSALS = "--help -help --dry-run -dry-run --dryrun --dryRun --what-if --pretend --simulate --noop";

/** Whether the command only explains or previews. Many clients take `-h` for a host, but then a value follows. */
export function isRehearsal({ args, has, operands }: Invocation, ownFlags = ""): boolean {
  return has(`${REHEARSALS} ${ownFlags}`) || args.at(-1) === "-h" || operands[0]?.text === "help";
}

export function harmOf(tool: Tool, invocation: Invocation): Harm | undefined {
  const isCommand = (pattern: string): boolean => invocation.after(pattern) !== undefined;
  const matches = ({ commands, flags, unless, when }: Danger): boolean =>
    (commands === undefined || commands.some(isCommand)) &&
    (flags === undefined || invocation.has(flags)) &&
    (unless === undefined || !invocation.has(unless)) &&
    (when === undefined || when(invocation));

  if (isRehearsal(invocation, tool.rehearsals)) return undefined;
  if (tool.harmless?.some(isCommand) || tool.isDisposable?.(invocation)) return undefined;

  return tool.dangers?.find(matches) ?? tool.judge?.(invocation);
}
