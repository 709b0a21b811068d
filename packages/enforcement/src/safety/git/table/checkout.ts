import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Loss } from "../../loss.js";
import { type Arguments, readArguments } from "../arguments.js";
import type { GitCommand, GitEntry } from "../entry.js";
import { leaveDetachedHead, moveRefs } from "../lost-commits.js";
import {
  changedFiles,
  differsFromIndex,
  filesInTheWay,
  isTracked,
  lostFiles,
  overwriteAll,
  sparingIndex,
} from "../lost-files.js";
import { type Change, compareWithIndex, readChanges } from "../status.js";

const PATH_OPTIONS = "p|patch overlay no-overlay conflict= pathspec-from-file= pathspec-file-nul";
const SWITCH_OPTIONS = "f|force d|detach orphan= recurse-submodules? t|track? no-overwrite-ignore";

/** The pathspecs among the operands or in the file that the command names. Empty, so everything, if that is unreadable. */
export async function pathspecsOf({ args, repository, invocation }: GitCommand, operands: string[]): Promise<string[]> {
  const file = args.values("pathspec-from-file").at(-1);
  if (file === undefined) return operands;

  const text = file === "-" ? invocation.input : await readFile(resolve(repository.cwd, file), "utf8").catch(() => "");
  return text?.split(args.has("pathspec-file-nul") ? "\0" : /\r?\n/).filter(Boolean) ?? [];
}

const namesFiles = (args: Arguments, operands: string[]): boolean =>
  operands.length > 0 || args.has("patch", "pathspec-from-file");

/** Narrows paths that cannot be seen, when they come from git's listing of the deleted or the conflicted files. */
function listedBefore({ repository, earlier }: GitCommand, pathspecs: string[]): (change: Change) => boolean {
  const listing = earlier.at(-1)?.invocation;
  if (!listing || pathspecs.length !== 1 || !repository.cannotSee(pathspecs[0] ?? "")) return () => true;

  const { has, values } = readArguments(listing.args, "d|deleted m|modified c|cached diff-filter=");
  const [filter] = values("diff-filter");
  const listsDeleted = listing.subcommand === "ls-files" && has("deleted") && !has("modified", "cached");

  if (listsDeleted || filter === "D") return () => false;
  return (change) => filter !== "U" || change.isConflicted;
}

/** The files that the source lacks. Untracked ones count too, as an earlier step may add them. */
async function sparedByOverlay({ repository }: GitCommand, source: string, pathspecs: string[]): Promise<string[]> {
  const tree = await repository.resolve(source, "tree");
  if (tree === undefined) return [];

  const { onlyInIndex } = await compareWithIndex(repository, tree, pathspecs);
  const untracked = (await readChanges(repository, pathspecs)).filter(({ isUntracked }) => isUntracked);
  return [...onlyInIndex, ...untracked.map(({ path }) => path)];
}

interface Restoring {
  /** The index, unless given. */
  source: string | undefined;
  operands: string[];
  overwritesIndex: boolean;
  /** Files that the source does not have are left alone. */
  isOverlay: boolean;
}

async function restoreFiles(command: GitCommand, restoring: Restoring): Promise<Loss[]> {
  const { source, overwritesIndex, isOverlay } = restoring;
  const pathspecs = await pathspecsOf(command, restoring.operands);
  const isListed = listedBefore(command, pathspecs);
  const changedAndListed = (isLost: (change: Change) => boolean): Promise<string[]> =>
    changedFiles(command, (change) => isLost(change) && isListed(change), pathspecs);

  if (source === undefined) return sparingIndex(lostFiles(await changedAndListed(differsFromIndex)));

  const spared = new Set(isOverlay ? await sparedByOverlay(command, source, pathspecs) : []);
  const changed = await changedAndListed(overwritesIndex ? isTracked : differsFromIndex);

  const inTheWay = await filesInTheWay(command, source, pathspecs);
  const losses = lostFiles([...changed.filter((path) => !spared.has(path)), ...inTheWay]);
  return overwritesIndex ? losses : sparingIndex(losses);
}

/** Even without force, git overwrites an ignored file with the other branch's. */
async function ignoredInTheWay(command: GitCommand, target: string): Promise<Loss[]> {
  const paths = command.args.has("no-overwrite-ignore") ? [] : await filesInTheWay(command, target);
  if (paths.length === 0) return [];

  return lostFiles(await command.repository.fields(["check-ignore", "-z", "--stdin"], `${paths.join("\0")}\0`));
}

async function switchTo(command: GitCommand, target: string | undefined): Promise<Loss[]> {
  const { args } = command;
  const losses: Loss[] = [];

  if (args.has("force", "discard-changes")) losses.push(...(await overwriteAll(command, target ?? "HEAD")));
  else if (target !== undefined) losses.push(...(await ignoredInTheWay(command, target)));

  const replaced = args.values("force-create").map((name) => `refs/heads/${name}`);
  if (replaced.length > 0) losses.push(...(await moveRefs(command, replaced, target ?? "HEAD")));
  if (target !== undefined) losses.push(...(await leaveDetachedHead(command, target)));
  return losses;
}

/** Without `--`, git takes the first operand for a revision if it is one. */
async function startsWithRevision({ args, repository, earlier }: GitCommand): Promise<boolean> {
  const [first, ...rest] = args.operands;
  if (first === undefined) return false;
  if (args.afterDashes) return args.operands.length > args.afterDashes.length;
  if (args.has("create", "force-create", "orphan", "detach", "track")) return true;

  // A lone word that cannot be seen is mostly a branch, unless it comes from a listing of files.
  if (repository.cannotSee(first)) {
    const followsListing = /^(diff|ls-files)$/.test(earlier.at(-1)?.invocation.subcommand ?? "");
    const mayBeFiles = followsListing || /\{\}|status|file|path|^\$\{?f\}?$/i.test(first);
    return rest.length > 0 || !mayBeFiles;
  }
  if (await repository.resolve(first, "tree")) return true;

  // A branch that is yet to be fetched or made matches no file.
  return !(await repository.ask(["ls-files", "-z", "--", first]));
}

export const CHECKOUT: GitEntry[] = [
  {
    subcommands: "checkout",
    options: `${SWITCH_OPTIONS} b|create= B|force-create= ${PATH_OPTIONS}`,
    async find(command) {
      const { args } = command;
      const source = (await startsWithRevision(command)) ? args.operands[0] : undefined;
      const operands = args.operands.slice(source === undefined ? 0 : 1);

      if (!namesFiles(args, operands)) return switchTo(command, source);
      return restoreFiles(command, { source, operands, overwritesIndex: true, isOverlay: !args.has("no-overlay") });
    },
    loses: {
      "git checkout .": "edited src/deep",
      "git checkout edited": "edited",
      "git checkout -- 'src/*'": "src/deep",
      "git checkout HEAD staged added": "staged",
      "git add -A && git checkout HEAD -- .": "edited src/deep staged",
      "git checkout HEAD~1 -- .": "edited src/deep staged",
      "git checkout carrier -- untracked": "untracked",
      "yes | git checkout -p": "edited src/deep",
      "git diff --name-only | xargs git checkout": "edited src/deep",
      "git diff --name-only | xargs -I % git checkout -- %": "edited src/deep",
      "git checkout $(git diff --name-only)": "edited src/deep",
      "git ls-files -m | while read p; do git checkout $p; done": "edited src/deep",
      "git checkout -qf merged": "added edited src/deep staged",
      "git checkout carrier": ".env",
      "git checkout -B unmerged": "commits:unmerged",
      "cd ../resolved && git checkout --ours edited": "../resolved/edited",
      "cd ../detached && git checkout main": "commits:HEAD",
      "git reset -q && git checkout staged": "staged",
    },
    harmless: [
      "git checkout merged",
      "git checkout main",
      "git ls-files -d | xargs git checkout --",
      "git checkout -- $(git diff --name-only --diff-filter=D)",
      'git checkout "$branch"',
      "git checkout -b new",
      "git checkout -b fix origin/main",
      "git checkout not-fetched-yet",
      "git checkout -B merged",
      "git checkout -- clean staged deleted",
      "git checkout merged -- clean",
      "cd ../conflicted && git checkout --theirs edited",
      "cd ../detached && git checkout -b keep",
    ],
  },
  {
    subcommands: "switch",
    options: `${SWITCH_OPTIONS} discard-changes c|create= C|force-create= conflict=`,
    find: (command) => switchTo(command, command.args.operands[0]),
    loses: {
      "git switch --discard merged": "added edited src/deep staged",
      "git switch -f carrier": ".env added edited src/deep staged untracked",
      "git switch -C unmerged main": "commits:unmerged",
    },
    harmless: ["git switch merged", "git switch -c fix", "git switch -C new", "git -C ../tidy switch -f main"],
  },
  {
    subcommands: "restore",
    options: `s|source= S|staged W|worktree ${PATH_OPTIONS}`,
    find(command) {
      const { args } = command;
      const overwritesIndex = args.has("staged");
      if ((overwritesIndex && !args.has("worktree")) || !namesFiles(args, args.operands)) return [];

      const source = args.values("source").at(-1) ?? (overwritesIndex ? "HEAD" : undefined);
      return restoreFiles(command, {
        source,
        operands: args.operands,
        overwritesIndex,
        isOverlay: args.has("overlay"),
      });
    },
    loses: {
      "git restore .": "edited src/deep",
      "cd src && git restore .": "src/deep",
      "git -C src restore :/": "edited src/deep",
      "git restore . ':!src'": "edited",
      "git restore -SW .": "added edited src/deep staged",
      "git restore --sou HEAD~1 edited": "edited",
      'git restore "$file"': "edited src/deep",
      "echo edited | git restore --pathspec-from-file=-": "edited",
      "git restore --staged . && git restore .": "edited src/deep staged",
    },
    harmless: [
      "git restore --staged .",
      "git restore clean deleted",
      "git restore staged",
      "git add -u && git restore .",
    ],
  },
  {
    subcommands: "checkout-index",
    options: "f|force a|all stdin temp prefix= stage=",
    async find(command) {
      const { args } = command;
      if (!args.has("force") || args.has("temp") || args.values("prefix").some(Boolean)) return [];
      if (args.operands.length === 0 && !args.has("all", "stdin")) return [];

      const pathspecs = args.has("all") ? ["."] : args.operands;
      return sparingIndex(lostFiles(await changedFiles(command, differsFromIndex, pathspecs)));
    },
    loses: { "git checkout-index -af": "edited src/deep", "git checkout-index --force edited": "edited" },
    harmless: ["git checkout-index -a", "git checkout-index -af --prefix=/tmp/export/"],
  },
];
