import type { Shell } from "@idumb/core";

/** A shell that iDumb has no parser for. */
export type ForeignShell = Exclude<Shell, "posix" | "zsh">;

export type Effect = "reads" | "writes" | "unknown";

/** A path that a step writes, removes or moves away. */
export interface Target {
  /** Absolute, with `cd` and `~` followed. Symbolic links and `..` are left for the caller, who has the disk. */
  path: string;
  /** All that lies under the path goes with it, as with `rm -r` or `mv`. */
  isTree: boolean;
  /** The shell expands `*`, `?` or `[…]` in the path. */
  isGlob: boolean;
  /** `**` in the glob stands for any number of folders, as in zsh. */
  isDeepGlob?: boolean;
}

/** One thing that a command line does: a program with its wrappers taken off, or one redirection. */
export interface Step {
  /** The program's base name, then its arguments without quotes. Empty for a redirection. */
  words: string[];
  /** The step as a rule may name it: as written, and without directory, wrappers and global options. */
  spellings: string[];
  /** The folder it runs in, when that can be told. */
  cwd: string | undefined;
  effect: Effect;
  /** Why it is no read, as a clause: "sed -i edits files in place". */
  reason: string;
  /**
   * `check`: a test, type check, lint or build, with no flag that rewrites sources. Its effect is unknown.
   * `inline`: code handed to an interpreter, or shell code that cannot be seen. Its effect is unknown, unless it
   * plainly only reads.
   * `destructive`: discards work for good, as `rm -rf`, `git reset --hard` or `git push --force` do.
   * `unreadable`: does not parse, or is over a limit. Its effect is unknown.
   */
  kind?: "check" | "inline" | "destructive" | "unreadable";
  targets: Target[];
  /** Its standard input, where the line spells that out: a here-document, a here-string or a piped `echo`. */
  input?: string | undefined;
  /** The file on its standard input, by `<` or a piped `cat`. Absolute. */
  inputFile?: string | undefined;
  /** The variables that the line sets for it: before its name, through `env`, or by an earlier `export`. */
  environment?: Record<string, string> | undefined;
  /** It also writes where no target shows, as with `rm "$x"`, `git commit` or `npm install`. */
  hasHiddenTargets: boolean;
  /** What it writes is nobody's work: `git fetch` renews the copies of remote branches, and `mktemp` makes a new file. */
  isIncidental?: boolean;
  /** It writes after a `cd`, and would run even if that had failed or been skipped. */
  isCwdAssumed?: boolean;
  /** It comes from a shell that iDumb has no parser for, so it is grounds to refuse, and none to allow but a read. */
  isGuessed?: boolean;
}

export interface ShellAnalysis {
  /** `writes` if any step does, else `unknown` if any step is, else `reads`. */
  effect: Effect;
  steps: Step[];
}

export interface ShellPlace {
  /** A Windows folder makes all paths read as on Windows. */
  cwd: string;
  home: string;
  /** The value of `TMPDIR`, where that is set. */
  temporaryFolder?: string | undefined;
  /** Bash, unless told. */
  shell?: Shell | undefined;
  /** The disk takes `A` and `a` for one name. On Windows it always does. */
  ignoresCase?: boolean | undefined;
}
