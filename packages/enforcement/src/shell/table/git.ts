import {
  byFlag,
  bySubcommand,
  DESTROYS,
  dryRun,
  type Entry,
  options,
  outputFlag,
  query,
  READS,
  type Rule,
  rewrites,
  UNKNOWN,
  type Verdict,
  WRITES,
  writes,
} from "../rule.js";
import { GLOB, hasMarks, unseen } from "../text.js";
import { transfer } from "./files.js";

const HARMLESS_SETTING =
  /^(color\.|advice\.|user\.|log\.|status\.|safe\.directory|core\.(quotepath|abbrev|autocrlf)|diff\.(renames|noprefix|algorithm)|(core\.pager|pager\.\w+)=(cat|false|)$)/i;

const inspect = byFlag({ "--ext-diff --upload-pack* --exec --lost-found": UNKNOWN }, outputFlag("--output"));

/** Git matches wildcards in a pathspec itself, even quoted ones. */
const pathspecs = (words: string[]): string[] =>
  words.map((word) => (word.startsWith(":") ? unseen(word) : word.replace(/[*?]/, `${GLOB}$&`)));

const restore: Rule = (args) => {
  const { operands, has } = options(args, "-s --source");
  return has("-S --staged") && !has("-W --worktree") ? WRITES : { ...DESTROYS, trees: pathspecs(operands) };
};

const checkout: Rule = (args) => {
  const { operands, has } = options(args, "-b -B");
  if (args.includes("--")) return { ...DESTROYS, trees: pathspecs(args.slice(args.indexOf("--") + 1)) };
  if (operands.includes(".")) return { ...DESTROYS, trees: ["."] };
  if (has("-f --force")) return DESTROYS;
  // A lone operand may be a branch or a file.
  return has("-b -B") ? WRITES : { ...WRITES, paths: operands.slice(operands.length > 1 ? 1 : 0), isHidden: true };
};

const LIST_FILTERS = "--contains --no-contains --merged --no-merged --points-at";
const lists =
  (changingFlags: string, listingFlags: string): Rule =>
  (args) => {
    const { operands, has } = options(args, `--sort --format ${LIST_FILTERS}`);
    return has(changingFlags) || (operands.length > 0 && !has(`${listingFlags} ${LIST_FILTERS}`)) ? WRITES : READS;
  };

const config: Rule = (args) => {
  const { operands, has } = options(args, "-f --file --type --default --blob");
  if (has("-e --edit* --add --unset* --unset-all* --replace-all* --rename-section* --remove-section*")) return WRITES;
  const isQuery =
    has("-l --list --get --get-all --get-regexp --get-urlmatch") || /^(get|list)$/.test(operands[0] ?? "");
  return isQuery || (operands.length === 1 && operands[0] !== "edit") ? READS : WRITES;
};

const push: Rule = (args) => {
  const { operands, has } = options(args);
  const isForced =
    has("-f --force --force-with-lease -d --delete --mirror") || operands.some((ref) => /^[+:]/.test(ref));
  return isForced ? DESTROYS : writes("changes a remote repository");
};

const FETCH_SWITCH =
  /^(-[qvptn46]+|--(all|quiet|verbose|prune|tags|no-tags|dry-run|unshallow|multiple|progress|no-recurse-submodules|no-write-fetch-head)|--(depth|deepen|jobs|filter|shallow-since)(=.+)?)$/;

/** A plain fetch renews only the copies of remote branches. A refspec with a colon may move a local one. */
const fetch: Rule = (args) => {
  const [remote = "", ...refs] = options(args, "--depth --deepen --jobs --filter --shallow-since").operands;
  const hasPlainOptions = args.every((arg) => !arg.startsWith("-") || FETCH_SWITCH.test(arg));
  const sparesBranches = refs.every((ref) => !hasMarks(ref) && /^[^:]+(:refs\/remotes\/.+)?$/.test(ref));

  const isIncidental = hasPlainOptions && sparesBranches && !hasMarks(remote) && !remote.includes("::");
  return isIncidental ? { ...WRITES, isIncidental } : writes("may change local branches or tags");
};

/** A plain clone into a folder that is named in full writes only there. */
const clone: Rule = (args) => {
  const [source = "", folder = ""] = options(args, "--depth -b --branch --filter").operands;
  const isPlain = (arg: string): boolean => /^([^-]|-[qb]$|--(quiet|single-branch|depth|branch|filter)(=|$))/.test(arg);

  return folder.startsWith("/") && !source.includes("::") && args.every(isPlain)
    ? { ...WRITES, paths: [folder] }
    : WRITES;
};

const stash = bySubcommand({ "list show": inspect, "drop clear": DESTROYS }, "", WRITES);

const subcommand = bySubcommand({
  [`status log show diff blame annotate shortlog describe rev-parse rev-list ls-files ls-tree ls-remote cat-file show-ref show-branch for-each-ref
    merge-base name-rev diff-tree diff-index diff-files range-diff cherry whatchanged count-objects check-ignore check-attr check-ref-format check-mailmap patch-id show-index verify-pack verify-commit verify-tag fsck var version help _`]:
    inspect,
  grep: byFlag({ "-O --open-files-in-pager*": UNKNOWN }, READS, "-e"),
  branch: byFlag(
    { "-D": DESTROYS },
    lists(
      "-d -m -M -c -C -f -u --delete* --move* --copy* --set-upstream-to* --unset-upstream* --edit-description*",
      "-l --list",
    ),
  ),
  tag: lists("-d -a -s -f -m --delete*", "-l --list -n -v"),
  config,
  remote: bySubcommand({ "_ show get-url": READS, update: fetch }, "", WRITES),
  stash: (args) => (args[0]?.startsWith("-") ? WRITES : stash(args)),
  "worktree submodule notes lfs sparse-checkout bisect": bySubcommand(
    { "_ list status show log ls-files summary": READS },
    "",
    WRITES,
  ),
  reflog: bySubcommand({ "expire delete drop": DESTROYS, write: WRITES }, "-n", inspect),
  "symbolic-ref": (args) => (options(args).operands.length > 1 || options(args).has("-d --delete*") ? WRITES : READS),
  "hash-object": byFlag({ "-w": WRITES }, READS),
  apply: byFlag({ "--apply": WRITES, "--check --stat --numstat": READS }, WRITES),
  clean: dryRun("-n --dry-run", (args) => ({ ...rewrites("-e")(args), ...DESTROYS }), "-e"),
  reset: byFlag({ "--hard*": DESTROYS }, WRITES),
  switch: byFlag({ "-f --force --discard-changes": DESTROYS }, WRITES, "-c -C"),
  rm: dryRun(
    "-n --dry-run",
    byFlag({ "--cached": WRITES }, (args) => writes("removes files", { trees: pathspecs(options(args).operands) })),
  ),
  mv: transfer("move"),
  fetch,
  // It stores the merged objects, and moves nothing.
  "merge-tree": { ...WRITES, isIncidental: true },
  clone,
  restore,
  checkout,
  push: byFlag({ "--receive-pack* --exec*": push }, dryRun("-n --dry-run", push, "-o")),
  add: dryRun("-n --dry-run", WRITES),
  commit: query(/^-h$/, dryRun("--dry-run", WRITES, "-m --message -F")),
  archive: byFlag({ "--exec* --remote*": UNKNOWN }, outputFlag("-o --output*")),
  "format-patch": byFlag({ "--stdout": inspect }, WRITES),
  bundle: bySubcommand({ "verify list-heads": READS }, "", WRITES),
  "merge rebase pull init cherry-pick revert am gc prune update-ref update-index filter-branch": WRITES,
});

/** `--work-tree` moves the files that git writes, but not the folder that it runs in. */
function inWorkTree(verdict: Verdict, workTree: string | undefined): Verdict {
  if (workTree === undefined) return verdict;

  const moved = (paths: string[] = []): string[] =>
    paths.map((path) => (path.startsWith("/") ? path : `${workTree}/${path}`));
  return { ...verdict, paths: moved(verdict.paths), trees: moved(verdict.trees) };
}

/** The options before the subcommand that take a value. */
export const GIT_VALUED = "-C -c --git-dir --work-tree --namespace --config-env --attr-source";

const git: Rule = (args) => {
  const { operands, values, has } = options(args, GIT_VALUED, true);
  const verdict = inWorkTree(subcommand(operands), values("--work-tree").at(-1));
  const runsCode = has("--exec-path --config-env") || values("-c").some((setting) => !HARMLESS_SETTING.test(setting));
  const folders = values("-C");
  const folder =
    folders.length > 0 ? folders.reduce((from, to) => (to.startsWith("/") ? to : `${from}/${to}`)) : undefined;
  if (runsCode && (verdict.effect === "reads" || verdict.isIncidental))
    return { ...UNKNOWN, reason: "is given a setting that can run a program", plain: operands, folder };
  return { ...verdict, ...(runsCode && { isHidden: true }), folder };
};

export const GIT: Entry[] = [
  {
    names: "git",
    rule: git,
    reads: [
      "git add -n .",
      "git push --dry-run",
      "git archive HEAD",
      "git -C a status",
      "git --attr-source HEAD diff",
      "git branch -a",
      "git branch --contains a",
      "git config user.name",
      "git stash list",
      "git tag -l 'v*'",
      "git remote -v",
      "git clean -nd",
      "git -c core.pager=cat log",
    ],
    writes: [
      "git stash -- list",
      "git clean -n --no-dry-run -f",
      "git commit -n",
      "git --attr-source log reset --hard",
      "git commit -m --dry-run",
      "git branch -d a",
      "git branch a",
      "git config a.b c",
      "git stash",
      "git stash -m list",
      "git diff --output=a",
      "git tag v1",
      "git push",
    ],
    unknown: ["git -c core.pager=x log", "git -c alias.a='!x' a", "GIT_EXTERNAL_DIFF=x git diff"],
  },
];
