import { resolve } from "node:path";
import type { Call } from "@idumb/enforcement";
import { type Copy, copiesIn } from "./line-copies.js";
import { ignoresIn, type LineIgnores } from "./line-ignores.js";

/** Files that a command takes from the working tree into a commit. */
export interface Selection {
  cwd: string;
  pathspecs: string[];
  untracked: "none" | "unignored" | "all";
}

/** What one `git commit` of a command line would hold, once the steps before it have run. */
export interface CommitPlan {
  cwd: string;
  takesIndex: boolean;
  selections: Selection[];
  /** Absolute paths that the line takes out of the index again. */
  unstaged: string[];
  copies: Copy[];
  ignores: LineIgnores;
  /** The line runs `git init` in this folder. */
  hasInit: boolean;
}

const GLOBAL_WITH_VALUE = /^(-[Cc]|--(git-dir|work-tree|namespace|config-env))$/;
const COMMIT_WITH_VALUE =
  /^(-[a-zA-Z]*[mFCct]|--(message|file|author|date|template|fixup|squash|cleanup|trailer|re(use|edit)-message))$/;
export const EVERYTHING = ":/";

export function planCommits({ acts, command = "" }: Call, directory: string, root: string): CommitPlan[] {
  const plans: CommitPlan[] = [];
  const added: Selection[] = [];
  const initialised = new Set<string>();
  let unstaged: string[] = [];

  for (const [at, { words, effect, cwd = directory }] of acts.entries()) {
    if (effect === "reads" || !/^git(\.exe)?$/i.test(words[0] ?? "")) continue;

    const { subcommand, args } = splitGit(words);
    const { flags, operands } = splitArguments(args, subcommand === "commit");
    const has = (short: string, long: string): boolean => flags.includes(short) || flags.includes(long);

    if (subcommand === "init") initialised.add(cwd);

    if (subcommand === "add" || subcommand === "stage") {
      // What `xargs` or a substitution supplies is not known, so it could be any file.
      const isKnown = operands.length > 0 && !operands.some((operand) => /[$`]|\{\}/.test(operand));
      const ignored = has("-f", "--force") && isKnown ? "all" : "unignored";

      added.push({
        cwd,
        pathspecs: isKnown ? operands : [EVERYTHING],
        untracked: has("-u", "--update") ? "none" : ignored,
      });
      unstaged = [];
    }

    const unstages =
      subcommand === "reset" || subcommand === "rm" || (subcommand === "restore" && has("-S", "--staged"));
    if (unstages) unstaged.push(...operands.map((operand) => resolve(cwd, operand)));

    if (subcommand === "commit") {
      const pathspecs = has("-a", "--all") ? [EVERYTHING] : operands;
      const own: Selection[] = pathspecs.length > 0 ? [{ cwd, pathspecs, untracked: "none" }] : [];
      const takesIndex = operands.length === 0 || has("-i", "--include");
      const earlier = acts.slice(0, at);

      plans.push({
        cwd,
        takesIndex,
        selections: [...added, ...own],
        unstaged: [...unstaged],
        copies: copiesIn(earlier, root),
        ignores: ignoresIn(earlier, command, root),
        hasInit: initialised.has(cwd),
      });
    }
  }
  return plans;
}

/** A step's folder already follows `-C`. */
function splitGit(words: readonly string[]): { subcommand: string; args: string[] } {
  let at = 1;

  for (let word = words[at]; word?.startsWith("-"); word = words[at]) {
    at += GLOBAL_WITH_VALUE.test(word) ? 2 : 1;
  }
  return { subcommand: words[at] ?? "", args: words.slice(at + 1) };
}

/** Short options that are written together come back one by one. */
function splitArguments(args: readonly string[], isCommit: boolean): { flags: string[]; operands: string[] } {
  const flags: string[] = [];
  const operands: string[] = [];

  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    if (word === "--") return { flags, operands: [...operands, ...args.slice(at + 1)] };

    if (!word.startsWith("-")) operands.push(word);
    else if (word.startsWith("--")) {
      flags.push(word);
      if (isCommit && COMMIT_WITH_VALUE.test(word)) at++;
    } else {
      // The rest of the word after an option that takes a value is that value.
      const letters = (isCommit && /^-.*?[mFCctSu]/.exec(word)?.[0]) || word;
      flags.push(...[...letters.slice(1)].map((letter) => `-${letter}`));
      if (isCommit && letters === word && COMMIT_WITH_VALUE.test(word)) at++;
    }
  }
  return { flags, operands };
}
