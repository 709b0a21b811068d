import type { Loss } from "../../loss.js";
import { isUnknown } from "../arguments.js";
import type { GitCommand, GitEntry } from "../entry.js";
import { currentBranch, keptRef, listStashes, lostCommits, moveRefs } from "../lost-commits.js";
import { forecastFor, lostFiles } from "../lost-files.js";

const branchRef = (name: string): string => `refs/heads/${name}`;
const tagRef = (name: string): string => `refs/tags/${name}`;

async function branch(command: GitCommand): Promise<Loss[]> {
  const { has, operands } = command.args;
  const [first, second] = operands;
  if (first === undefined || !has("force", "D", "M", "C") || has("remotes")) return [];

  if (has("delete", "D")) return moveRefs(command, operands.map(branchRef));
  if (!has("move", "M", "copy", "C")) return moveRefs(command, [branchRef(first)], second ?? "HEAD");
  return moveRefs(command, [branchRef(second ?? first)], second === undefined ? "HEAD" : first);
}

async function dropStashes(command: GitCommand): Promise<Loss[]> {
  const [action, which = "0"] = command.args.operands;
  if (action !== "drop" && action !== "clear") return [];

  // The line's own stashes come first in the list, and what they hold is still on disk.
  const made = command.earlier.length > 0 ? (await forecastFor(command)).stashes : [];
  const existing = await listStashes(command);
  const number = /^(?:(?:refs\/)?stash@\{?)?(\d+)\}?$/.exec(which)?.[1];

  // An earlier drop or pop renumbers the list.
  const isRenumbered = command.earlier.some(
    ({ invocation }) => invocation.subcommand === "stash" && /^(drop|pop)$/.test(invocation.args[0] ?? ""),
  );
  const dropsAny = action === "clear" || number === undefined || isRenumbered;
  const isDropped = (position: number): boolean => dropsAny || position === Number(number);

  const files = made.filter((_, at) => isDropped(at)).flat();
  const stashes = existing.filter((_, at) => isDropped(made.length + at));
  return [...lostFiles(files.map(({ path }) => path)), ...(await lostCommits(command, stashes))];
}

async function updateRef(command: GitCommand, name: string, value: string | undefined): Promise<Loss[]> {
  if (name === "refs/stash") return lostCommits(command, await listStashes(command));

  const ref = name === "HEAD" ? await currentBranch(command) : name;
  return moveRefs(command, [ref], /^0{40,}$/.test(value ?? "") ? undefined : value);
}

async function updateRefs(command: GitCommand): Promise<Loss[]> {
  const { args, invocation } = command;
  const [name = "", value] = args.operands;
  if (!args.has("stdin")) return updateRef(command, name, args.has("d") ? undefined : value);
  if (invocation.input === undefined) return moveRefs(command, [branchRef("$unknown")]);

  const losses: Loss[] = [];
  for (const [, verb, ref = "", target] of invocation.input.matchAll(/^(update|delete) (\S+) ?(\S+)?/gm)) {
    losses.push(...(await updateRef(command, ref, verb === "delete" ? undefined : target)));
  }
  return losses;
}

/** A forced refspec overwrites a local branch with commits that are not here yet. */
async function fetchOver(command: GitCommand): Promise<Loss[]> {
  const { has, operands } = command.args;
  const forced = operands.slice(1).filter((refspec) => has("force") || refspec.startsWith("+"));
  const names = forced
    .flatMap((refspec) => refspec.split(":")[1] || [])
    .map((name) => (name.startsWith("refs/") ? name : branchRef(name)).replace("*", "$any"))
    .filter((name) => name.startsWith("refs/heads/"));

  return names.length > 0 ? moveRefs(command, names, "$fetched") : [];
}

async function filterBranch(command: GitCommand): Promise<Loss[]> {
  const { args, repository } = command;
  const current = await currentBranch(command);
  const named = new Set([current, ...args.operands.map(branchRef)]);
  const takesAll = args.operands.some((word) => /^--(all|branches|tags)/.test(word) || isUnknown(word));

  const local = (await repository.refs()).filter(({ name }) => !name.startsWith("refs/remotes/"));
  const rewritten = local.filter(({ name }) => takesAll || named.has(name));
  return lostCommits(
    command,
    rewritten.map((ref) => keptRef(ref, false)),
  );
}

export const REFS: GitEntry[] = [
  {
    subcommands: "branch",
    options: "f|force d|delete D m|move M c|copy C r|remotes u|set-upstream-to= t|track? format= sort=",
    find: branch,
    loses: {
      "git branch -D unmerged merged": "branch:unmerged",
      "git branch --delete --force unmerged": "branch:unmerged",
      "git branch -df unmerged": "branch:unmerged",
      "git branch | grep -v main | xargs git branch -D": "branch:carrier branch:unmerged",
      "git branch -f unmerged main": "commits:unmerged",
      "git branch -M unmerged": "commits:unmerged",
      "git branch -C merged unmerged": "commits:unmerged",
      "git merge --squash unmerged && git branch -D unmerged": "branch:unmerged",
    },
    harmless: [
      "git branch -D merged",
      "git branch -d unmerged",
      "git branch -D missing",
      "git branch -M main",
      "git branch -M unmerged renamed",
      "git branch -f merged main",
      "git merge unmerged && git branch -D unmerged",
    ],
  },
  {
    subcommands: "tag",
    options: "d|delete f|force m|message= F|file= u|local-user= format= sort=",
    find(command) {
      const { has, operands } = command.args;
      const [name, target = "HEAD"] = operands;

      if (has("delete")) return moveRefs(command, operands.map(tagRef));
      return has("force") && name !== undefined ? moveRefs(command, [tagRef(name)], target) : [];
    },
    loses: { "git tag -d v1": "tag:v1", "git tag -fam release v1": "tag:v1", "git tag | xargs git tag -d": "tag:v1" },
    harmless: ["git tag v2", "git tag -f v2", "git tag -f v1 merged", "git tag -d missing"],
  },
  {
    subcommands: "stash",
    options: "m|message=",
    find: dropStashes,
    loses: {
      "git stash drop": "stash:newer",
      "git stash drop -q stash@{1}": "stash:older",
      "git stash clear": "stash:newer stash:older",
      "git stash && git stash drop": "added edited src/deep staged",
    },
    harmless: [
      "git stash",
      "git stash pop",
      "git stash -m drop",
      "git stash drop 7",
      "git -C ../tidy stash clear",
      "git stash && git stash apply && git stash drop",
    ],
  },
  {
    subcommands: "update-ref",
    options: "d stdin m=",
    find: updateRefs,
    loses: {
      "git update-ref -d refs/heads/unmerged": "branch:unmerged",
      "git update-ref HEAD HEAD~1": "commits:main",
      "git update-ref -d refs/stash": "stash:newer stash:older",
      "echo 'delete refs/heads/unmerged' | git update-ref --stdin": "branch:unmerged",
    },
    harmless: ["git update-ref refs/heads/new HEAD", "git update-ref refs/heads/merged main"],
  },
  {
    subcommands: "fetch pull",
    options: "f|force dry-run depth= j|jobs= o|server-option=",
    find: fetchOver,
    loses: {
      "git fetch origin +main:unmerged": "commits:unmerged",
      "git fetch -f . main:unmerged": "commits:unmerged",
    },
    harmless: ["git fetch --force --prune", "git fetch origin main:unmerged", "git pull --rebase"],
  },
  {
    subcommands: "filter-branch",
    options: `d= original= setup= env-filter= tree-filter= index-filter= parent-filter= msg-filter= commit-filter=
      tag-name-filter= subdirectory-filter=`,
    find: filterBranch,
    loses: {
      "git filter-branch --tree-filter 'rm -f $x' HEAD": "commits:main",
      "git filter-branch -f -- --all": "commits:carrier commits:main commits:merged commits:unmerged tag:v1",
    },
    harmless: ["git filter-branch -h"],
  },
];
