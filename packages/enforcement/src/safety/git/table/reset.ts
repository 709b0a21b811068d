import type { Loss } from "../../loss.js";
import { isUnknown } from "../arguments.js";
import type { GitCommand, GitEntry } from "../entry.js";
import { currentBranch, leaveDetachedHead, moveRefs } from "../lost-commits.js";
import { changedFiles, forecastFor, isStagedOrConflicted, lostFiles, overwriteAll } from "../lost-files.js";

/** `reset --merge` keeps edits that were never staged. Stopped merges and picks are undone through it. */
async function resetMerge(command: GitCommand): Promise<Loss[]> {
  return lostFiles(await changedFiles(command, isStagedOrConflicted));
}

async function reset(command: GitCommand): Promise<Loss[]> {
  const { args, repository } = command;
  const [target = "HEAD"] = args.operands;
  const namesFiles = args.operands.length > 1 || Boolean(args.afterDashes?.length);
  if (namesFiles || args.has("patch", "pathspec-from-file")) return [];

  const losses: Loss[] = [];
  if (args.has("hard")) losses.push(...(await overwriteAll(command, target)));
  if (args.has("merge")) losses.push(...(await resetMerge(command)));
  if (target === "HEAD" || target === "@") return losses;

  // With a mode, the operand is a revision, even if only an earlier fetch will bring it.
  const isRevision =
    args.has("hard", "merge", "keep", "soft") || isUnknown(target) || (await repository.resolve(target));
  if (!isRevision) return losses;

  if (args.has("hard", "merge", "keep") && command.earlier.length > 0) {
    const { committed } = await forecastFor(command);
    losses.push(...lostFiles(committed.map(({ path }) => path)));
  }
  return [...losses, ...(await moveRefs(command, [await currentBranch(command)], target))];
}

const STATE_FILES: Record<string, string[]> = {
  merge: ["MERGE_HEAD"],
  "cherry-pick": ["CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer"],
  revert: ["CHERRY_PICK_HEAD", "REVERT_HEAD", "sequencer"],
  am: ["rebase-apply"],
};

export const RESET: GitEntry[] = [
  {
    subcommands: "reset",
    options: "hard merge keep soft mixed p|patch recurse-submodules? pathspec-from-file=",
    find: reset,
    loses: {
      "git reset --hard": "added edited src/deep staged",
      "git reset HEAD --har": "added edited src/deep staged",
      "git reset --merge": "added staged",
      "git reset --soft HEAD~1": "commits:main",
      "git -C ../tidy reset --hard HEAD^": "commits:main",
      "git -C ../tidy fetch && git -C ../tidy reset --hard origin/new": "commits:main",
      "git add -A && git reset --hard": "added edited notes/todo src/deep staged untracked",
      "git rm -r --cached . && git reset --hard": "edited src/deep staged",
      "git commit -m wip && git reset --hard": "edited src/deep",
      "git stash push edited && git reset --hard": "added src/deep staged",
      "git stash && git stash pop && git reset --hard": "added edited src/deep staged",
      "git stash || git reset --hard": "added edited src/deep staged",
      "git stash || true; git reset --hard": "?added ?edited ?src/deep ?staged",
      "git stash | cat && git reset --hard": "?added ?edited ?src/deep ?staged",
      "git add -A; git commit -m wip; git reset --hard": "?added ?edited ?notes/todo ?src/deep ?staged ?untracked",
      "git stash push edited; git reset --hard": "?edited added src/deep staged",
      "cd ../tidy; git branch backup; git reset --hard HEAD~1": "commits:main",
      "git -C ../tidy stash && git reset --hard": "added edited src/deep staged",
      "git commit -am wip && git reset --hard origin/main": "added commits:main edited src/deep staged",
      "git -C ../parent reset --hard --recurse-submodules": "../parent/module/edited",
    },
    harmless: [
      "git reset",
      "git reset HEAD staged",
      "git reset staged",
      "git reset HEAD~1 -- staged",
      "git reset --hard -h",
      "git -C ../tidy reset --hard",
      "git -C ../parent reset --hard",
      "git -C ../conflicted reset --hard",
      "git stash && git reset --hard",
      "git stash || exit 1; git reset --hard",
      "set -e; git stash; git reset --hard",
      "git stash; git checkout merged; git stash pop",
      "git add -A && git commit -m wip && git reset --hard",
      "cd ../tidy && git branch backup && git reset --hard HEAD~1",
      "cd ../tidy && git checkout -b try && git reset --hard HEAD~1",
    ],
  },
  {
    subcommands: "read-tree",
    options: "u reset n|dry-run recurse-submodules? prefix= index-output=",
    find(command) {
      const { has, operands } = command.args;
      return has("u") && has("reset") ? overwriteAll(command, operands.at(-1) ?? "HEAD") : [];
    },
    loses: { "git read-tree -u --reset HEAD": "added edited src/deep staged" },
    harmless: ["git read-tree HEAD", "git read-tree -mu HEAD", "git read-tree -nu --reset HEAD"],
  },
  {
    subcommands: Object.keys(STATE_FILES).join(" "),
    options: "abort skip m|message=",
    async find(command) {
      const { args, repository, invocation } = command;
      const states = STATE_FILES[invocation.subcommand] ?? [];

      return args.has("abort", "skip") && (await repository.hasState(...states)) ? resetMerge(command) : [];
    },
    loses: { "git -C ../resolved merge --abort": "../resolved/edited" },
    harmless: [
      "git merge --abort",
      "git cherry-pick --skip",
      "git -C ../conflicted merge --abort",
      "git merge unmerged",
    ],
  },
  {
    subcommands: "rebase",
    options: "abort skip onto= i|interactive x|exec= s|strategy= X|strategy-option= S|gpg-sign? r|rebase-merges?",
    async find(command) {
      const { args, repository } = command;

      // These two can leave commits out. A plain rebase carries them all over.
      if (args.has("onto", "interactive")) {
        const [, branch] = args.operands;
        const rebased = branch && branch !== "HEAD" ? `refs/heads/${branch}` : await currentBranch(command);
        return moveRefs(command, [rebased], args.values("onto").at(-1) ?? args.operands[0] ?? "@{upstream}");
      }

      if (!args.has("abort", "skip") || !(await repository.hasState("rebase-merge", "rebase-apply"))) return [];
      const commits = args.has("abort") ? await leaveDetachedHead(command) : [];
      return [...(await overwriteAll(command, "HEAD")), ...commits];
    },
    loses: {
      "git -C ../rebasing rebase --abort": "../rebasing/edited",
      "git -C ../rebasing rebase --skip": "../rebasing/edited",
      "git -C ../tidy rebase --onto HEAD~1 HEAD": "commits:main",
    },
    harmless: ["git rebase --abort", "git -C ../rebasing rebase --continue", "git rebase origin/main"],
  },
];
