import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Act, Call, Place } from "../gate/call.js";
import { attempt } from "../gate/disk.js";
import { readArguments } from "../safety/git/arguments.js";
import { type Invocation, readInvocation } from "../safety/git/invocation.js";

/** A worktree. With a detached head it has no branch. */
interface Checkout {
  gitFolder: string | undefined;
  branch: string | undefined;
  /** Where `git switch -` leads, once the line itself has switched. */
  previous?: string | undefined;
}

/** By the folder at their top. */
type Checkouts = Map<string, Checkout>;

const SWITCH = "b= B= c|create= C|force-create= orphan= d|detach t|track? p|patch conflict=";

/**
 * The branch on which each step of a call would run, in their order. It reads git's files and starts no process.
 * A switch earlier in the line is taken to succeed.
 */
export function branchesOf({ acts }: Call, place: Place): (string | undefined)[] {
  const checkouts: Checkouts = new Map();

  return acts.map((act) => {
    const git = readInvocation(act);
    const folder = folderOf(act, git, place);
    const checkout = checkoutAt(folder, checkouts);

    const { branch } = checkout;
    if (git) follow(git, folder, checkout, checkouts);
    else if (act.words.slice(0, 3).join(" ") === "gh pr checkout") checkout.branch = undefined;
    return branch;
  });
}

/** The branch on which a call does its work: that of its last step that is no read, or else of the place. */
export function branchOf(call: Call | undefined, place: Place): string | undefined {
  const at = call?.acts.findLastIndex(({ effect }) => effect !== "reads") ?? -1;

  return call && at >= 0 ? branchesOf(call, place)[at] : checkoutAt(place.cwd, new Map()).branch;
}

function folderOf({ cwd, words, writes: [written] }: Act, git: Invocation | undefined, place: Place): string {
  if (words.length === 0 && written) return dirname(resolve(place.root, written.real));

  const gitFolder = git?.location.GIT_DIR;
  return resolve(cwd ?? place.cwd, gitFolder ?? ".");
}

function checkoutAt(folder: string, checkouts: Checkouts): Checkout {
  const known = checkouts.get(folder);
  if (known) return known;

  const gitFolder = gitFolderIn(folder);
  const isTop = gitFolder !== undefined || dirname(folder) === folder;
  const checkout = isTop
    ? { gitFolder, branch: gitFolder && headOf(gitFolder) }
    : checkoutAt(dirname(folder), checkouts);

  checkouts.set(folder, checkout);
  return checkout;
}

function gitFolderIn(folder: string): string | undefined {
  const dotGit = join(folder, ".git");
  const stats = attempt(() => statSync(dotGit, { throwIfNoEntry: false }));
  if (!stats) return undefined;

  return stats.isFile() ? resolve(folder, textOf(dotGit).replace(/^gitdir:\s*/, "")) : dotGit;
}

/** During a rebase the head is detached, but its commits are bound for the branch. */
function headOf(gitFolder: string): string | undefined {
  for (const file of ["HEAD", "rebase-merge/head-name", "rebase-apply/head-name"]) {
    const name = /refs\/heads\/(.+)/.exec(textOf(join(gitFolder, file)))?.[1];
    if (name) return name;
  }
  return undefined;
}

function follow(git: Invocation, folder: string, checkout: Checkout, checkouts: Checkouts): void {
  const { subcommand, args } = git;

  if (subcommand === "switch" || subcommand === "checkout") {
    const branch = branchAfterSwitch(git, folder, checkout);
    if (branch !== checkout.branch) Object.assign(checkout, { branch, previous: checkout.branch });
  }

  if (subcommand === "branch") {
    const { has, operands } = readArguments(args, "m|move M");
    const isCurrent = operands.length === 1 || operands[0] === checkout.branch;
    if (has("move", "M") && isCurrent) checkout.branch = operands.at(-1);
  }

  if (subcommand === "worktree" && args[0] === "add") {
    const { has, values, operands } = readArguments(args.slice(1), "b= B= d|detach reason=");
    const [path = "", start = path.split("/").at(-1)] = operands;
    const branch = values("b")[0] ?? values("B")[0] ?? (has("detach") ? undefined : start);
    checkouts.set(resolve(folder, path), { gitFolder: undefined, branch });
  }
}

function branchAfterSwitch({ subcommand, args }: Invocation, folder: string, checkout: Checkout): string | undefined {
  const { has, values, operands, afterDashes } = readArguments(args, SWITCH);
  const [created] = ["b", "B", "create", "force-create", "orphan"].flatMap(values);
  if (created) return created;
  if (has("detach")) return undefined;

  const [target] = operands;
  const takesFiles = operands.length > 1 || Boolean(afterDashes?.length) || has("patch");
  if (target === undefined || target === "HEAD" || takesFiles) return checkout.branch;

  if (target === "-" || target === "@{-1}") return checkout.previous ?? previousOf(checkout);
  if (has("track")) return target.slice(target.indexOf("/") + 1);

  const mayBeFile = subcommand === "checkout" && (target.includes("*") || existsSync(resolve(folder, target)));
  if (mayBeFile && !hasBranch(checkout, target)) return checkout.branch;

  const isCommit = /[~^$`]|^[\da-f]{7,}$/.test(target);
  return isCommit ? undefined : target;
}

function previousOf({ gitFolder }: Checkout): string | undefined {
  const log = gitFolder ? textOf(join(gitFolder, "logs/HEAD")) : "";
  return [...log.matchAll(/\tcheckout: moving from (\S+)/g)].at(-1)?.[1];
}

function hasBranch({ gitFolder }: Checkout, name: string): boolean {
  if (!gitFolder) return false;

  const common = resolve(gitFolder, textOf(join(gitFolder, "commondir")));
  const ref = `refs/heads/${name}`;
  return textOf(join(common, ref)) !== "" || `${textOf(join(common, "packed-refs"))}\n`.includes(` ${ref}\n`);
}

function textOf(file: string): string {
  return attempt(() => readFileSync(file, "utf8").trim()) ?? "";
}
