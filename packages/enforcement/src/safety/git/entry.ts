import type { Loss } from "../loss.js";
import type { Arguments } from "./arguments.js";
import type { EarlierStep } from "./earlier.js";
import type { Invocation } from "./invocation.js";
import type { Repository } from "./repository.js";

/** One git command that is about to run. */
export interface GitCommand {
  invocation: Invocation;
  args: Arguments;
  repository: Repository;
  earlier: EarlierStep[];
  /** The project's root. */
  root: string;
  /** What shell code that git starts in a folder would lose. */
  findInShell: (code: string, cwd: string) => Promise<Loss[]>;
}

/**
 * One row of the table. The examples are whole command lines, which a test judges in sample repositories and the
 * bundle leaves out.
 */
export interface GitEntry {
  subcommands: string;
  /** In the form that `readArguments` takes. With `dry-run` or `help` on, `find` is not asked. */
  options: string;
  find: (command: GitCommand) => Loss[] | Promise<Loss[]>;
  /** Each line, with the files, names or kinds of loss that it must be found to cause. */
  loses: Record<string, string>;
  harmless: string[];
}
