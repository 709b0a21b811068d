import { resolve, sep } from "node:path";
import { realPathOf } from "../../../gate/disk.js";
import { options } from "../../../shell/rule.js";
import type { Loss } from "../../loss.js";
import { isUnknown } from "../arguments.js";
import type { GitCommand, GitEntry } from "../entry.js";
import { leaveDetachedHead, moveRefs } from "../lost-commits.js";
import { changedIn, isTracked, lostFiles } from "../lost-files.js";
import { Repository } from "../repository.js";
import { shellLine } from "../shell-line.js";

/** git takes a worktree's path, or the last parts of it. */
async function worktreesNamed(repository: Repository, name: string): Promise<Repository[]> {
  const lines = await repository.lines(["worktree", "list", "--porcelain"]);
  const [, ...linked] = lines.flatMap((line) => /^worktree (.*)$/.exec(line)?.[1] ?? []).map((path) => resolve(path));

  const path = realPathOf(resolve(repository.cwd, name));
  const named = linked.filter((folder) => isUnknown(name) || folder === path || folder.endsWith(sep + name));
  return named.map((folder) => new Repository(folder));
}

async function worktree(command: GitCommand): Promise<Loss[]> {
  const { args, repository } = command;
  const [action, name = "", start = "HEAD"] = args.operands;

  const [replaced] = args.values("B");
  if (action === "add" && replaced !== undefined) return moveRefs(command, [`refs/heads/${replaced}`], start);
  if (action !== "remove") return [];

  // Without force, git removes no worktree that has changes.
  const removed = await worktreesNamed(repository, name);
  const losses = args.has("force") ? lostFiles(await changedIn(removed, () => true)) : [];

  for (const inner of removed) {
    const [left] = await leaveDetachedHead({ ...command, repository: inner, earlier: [] });
    if (left?.kind !== "commits") continue;

    // The commits live on in the repository that the worktree belonged to.
    const top = await repository.top();
    const holder = top === command.root ? undefined : top;
    losses.push({ ...left, commits: left.commits.map((commit) => ({ ...commit, repository: holder })) });
  }
  return losses;
}

async function forEachSubmodule({ invocation, repository, findInShell }: GitCommand): Promise<Loss[]> {
  const { operands, has } = options(invocation.args.slice(invocation.args.indexOf("foreach") + 1), "", true);
  const [code = "", ...words] = operands;

  const losses: Loss[] = [];
  for (const { cwd } of await repository.submodules([":/"], has("--recursive"))) {
    losses.push(...(await findInShell(shellLine(code, words), cwd)));
  }
  return losses;
}

async function submodule(command: GitCommand): Promise<Loss[]> {
  const { args, repository } = command;
  const [action, ...operands] = args.operands;
  if (action === "foreach") return forEachSubmodule(command);
  if (!args.has("force") || (action !== "deinit" && action !== "update")) return [];

  const named = repository.knownPathspecs(operands);
  const isRemoved = action === "deinit";
  const submodules = await repository.submodules(named.length > 0 ? named : [":/"], isRemoved || args.has("recursive"));
  return lostFiles(await changedIn(submodules, isRemoved ? () => true : isTracked));
}

export const NESTED: GitEntry[] = [
  {
    subcommands: "worktree",
    options: "f|force b= B= reason=",
    find: worktree,
    loses: {
      "git -C ../tidy worktree remove --force ../linked": "../linked/edited ../linked/untracked",
      "git -C ../tidy worktree remove -ff linked": "../linked/edited ../linked/untracked",
      "git worktree add -B unmerged ../new": "commits:unmerged",
    },
    harmless: [
      "git -C ../tidy worktree remove ../linked",
      "git worktree remove -f missing",
      "git worktree add -f ../new",
    ],
  },
  {
    subcommands: "submodule",
    options: "f|force recursive j|jobs= depth= reference=",
    find: submodule,
    loses: {
      "git -C ../parent submodule deinit -f module": "../parent/module/edited ../parent/module/untracked",
      "git -C ../parent submodule update --init --force": "../parent/module/edited",
      "git -C ../parent submodule foreach git reset --hard": "../parent/module/edited",
      "git -C ../parent submodule foreach --recursive 'git clean -fd'": "../parent/module/untracked",
    },
    harmless: [
      "git -C ../parent submodule update --init --recursive",
      "git -C ../parent submodule deinit module",
      "git -C ../parent submodule foreach git fetch -f",
      "git submodule update --force",
    ],
  },
];
