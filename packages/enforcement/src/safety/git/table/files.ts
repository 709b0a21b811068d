import { readdirSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { realPathOf } from "../../../gate/disk.js";
import { doubtfulBeyond } from "../../doubt.js";
import type { Loss } from "../../loss.js";
import { readArguments } from "../arguments.js";
import type { GitCommand, GitEntry } from "../entry.js";
import {
  changedFiles,
  differsFromIndex,
  forecastFor,
  isOnDisk,
  isTracked,
  lostFiles,
  sparingIndex,
} from "../lost-files.js";
import { readChanges } from "../status.js";
import { pathspecsOf } from "./checkout.js";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** `git clean` has no `-z`, and quotes an unusual name as C does. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;

  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, (_, code: string) => {
    return code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  });
}

async function cleansWithoutForce({ invocation, repository }: GitCommand): Promise<boolean> {
  const settings = new Map([...(await repository.settings()), ...invocation.settings]);
  return /^(false|no|off|0|)$/i.test(settings.get("clean.requireforce") ?? "true");
}

/** git's own dry run, with the command's options. */
async function rehearseClean({ args, repository }: GitCommand): Promise<string[]> {
  const options = [
    ...["d", "x", "X"].filter((flag) => args.has(flag)).map((flag) => `-${flag}`),
    ...args.values("force").map(() => "-f"),
    ...args.values("exclude").map((pattern) => `--exclude=${pattern}`),
  ];
  const lines = await repository.lines([
    "clean",
    "--dry-run",
    ...options,
    "--",
    ...repository.knownPathspecs(args.operands),
  ]);

  // Names are relative to the folder that git runs in, or to the working tree when that folder lies outside it.
  const folder = join(await repository.top(), (await repository.line(["rev-parse", "--show-prefix"])) ?? "");
  return lines
    .flatMap((line) => /^Would remove (.*)$/s.exec(line)?.[1] ?? [])
    .map((name) => resolve(folder, unquote(name)));
}

/** Leaves out what earlier steps put away or add, and brings in what they make untracked. */
async function afterEarlierSteps(command: GitCommand, paths: string[]): Promise<string[]> {
  const { args, repository } = command;
  const pathspecs = args.operands.length > 0 ? args.operands : ["."];
  const { changes, areIgnoredStashed } = await forecastFor(command, pathspecs);
  if (areIgnoredStashed) return [];
  if (args.has("X")) return paths;

  const untrackedNow = (await readChanges(repository, pathspecs)).filter(({ isUntracked }) => isUntracked);
  const before = new Set(untrackedNow.map(({ path }) => path));
  const after = new Set(changes.filter(({ isUntracked }) => isUntracked).map(({ path }) => path));
  const gone = [...before].filter((path) => !after.has(path));

  const remaining = paths.flatMap((path) => {
    const isWithin = (inner: string): boolean => inner === path || inner.startsWith(path + sep);
    if (before.has(path)) return after.has(path) ? [path] : [];
    return gone.some(isWithin) ? [...after].filter(isWithin) : [path];
  });
  return [...remaining, ...[...after].filter((path) => !before.has(path))];
}

async function clean(command: GitCommand): Promise<Loss[]> {
  if (!command.args.has("force", "interactive") && !(await cleansWithoutForce(command))) return [];

  const rehearsed = await rehearseClean(command);
  return lostFiles(command.earlier.length > 0 ? await afterEarlierSteps(command, rehearsed) : rehearsed);
}

/** All that lies in the submodules that `git rm` would remove, ignored files included. git keeps their history. */
async function inRemovedSubmodules({ args, repository }: GitCommand, pathspecs: string[]): Promise<string[]> {
  const paths: string[] = [];

  for (const submodule of await repository.submodules(pathspecs, false)) {
    if (!args.has("force") && (await readChanges(submodule, [])).length > 0) continue;

    const top = await submodule.top();
    paths.push(...readdirSync(top).flatMap((name) => (name === ".git" ? [] : join(top, name))));
  }
  return paths;
}

async function remove(command: GitCommand): Promise<Loss[]> {
  const { args, repository } = command;
  if (args.has("cached")) return [];

  // Without force, git removes no file that differs from HEAD, and no submodule that has changes.
  const pathspecs = await pathspecsOf(command, args.operands);
  const changed = args.has("force") ? await changedFiles(command, isTracked, pathspecs) : [];

  const known = repository.knownPathspecs(pathspecs);
  if (known.length > 0) return lostFiles([...changed, ...(await inRemovedSubmodules(command, known))]);

  // A name that cannot be seen is seldom a submodule's.
  const possible = args.has("force") ? lostFiles(await inRemovedSubmodules(command, [])) : [];
  return [...lostFiles(changed), ...doubtfulBeyond([], possible)];
}

async function move({ args, repository }: GitCommand): Promise<Loss[]> {
  if (!args.has("force") || args.operands.length < 2) return [];

  const destination = resolve(realPathOf(repository.cwd), args.operands.at(-1) ?? "");
  const isFolder = isOnDisk(destination) && statSync(destination, { throwIfNoEntry: false })?.isDirectory();
  const paths = args.operands
    .slice(0, -1)
    .map((source) => (isFolder ? join(destination, basename(source)) : destination));
  return lostFiles(paths.filter(isOnDisk), "replaces");
}

async function reversePatch(command: GitCommand): Promise<Loss[]> {
  const { args, repository, invocation, earlier } = command;
  const onlyReports = args.has("check", "stat", "numstat", "summary") && !args.has("apply");
  if (onlyReports || args.has("cached")) return [];

  // A diff that comes straight from git exists nowhere else.
  const files = args.operands.filter((file) => file !== "-" && !/^(<\(|\/dev\/)/.test(file));
  const previous = earlier.at(-1)?.invocation;
  if (files.length === 0 && previous?.subcommand === "diff") {
    const diff = readArguments(previous.args, "R cached staged");
    if (args.has("reverse") === diff.has("R")) return [];

    const pathspecs = diff.afterDashes ?? diff.operands.filter((word) => isOnDisk(resolve(repository.cwd, word)));
    const seesIndex = diff.has("cached", "staged") || diff.operands.length > pathspecs.length;
    return lostFiles(await changedFiles(command, seesIndex ? isTracked : differsFromIndex, pathspecs));
  }
  if (!args.has("reverse")) return [];

  // The patch outlives the command, so a copy of the files is enough.
  const counts = await repository.fields(["apply", "--numstat", "-z", "--", ...files], invocation.input);
  const pathspecs = counts.map((count) => count.replace(/^\S+\t\S+\t/, ":(top,literal)"));
  return lostFiles(await changedFiles(command, pathspecs.length > 0 ? () => true : isTracked, pathspecs), "replaces");
}

export const FILES: GitEntry[] = [
  {
    subcommands: "clean",
    options: "f|force i|interactive n|dry-run d x X e|exclude=",
    find: clean,
    loses: {
      "git clean -f": "untracked",
      "git clean -df": "notes untracked",
      "git clean -xdf": ".env dist notes untracked",
      "git clean -fdX -e '!.env'": "dist",
      "git clean --forc -d -e untracked": "notes",
      "git clean -f notes": "notes",
      "cd notes && git clean -fd": "notes/todo",
      "git clean -n --no-dry-run -f": "untracked",
      "git -c clean.requireForce=false clean": "untracked",
      "git stash && git clean -fd": "notes untracked",
      "git stash -u && git clean -fdx": ".env dist",
      "git reset && git clean -f": "added untracked",
    },
    harmless: [
      "git clean",
      "git clean -fdn",
      "git clean -fd src",
      "git stash -u && git clean -fd",
      "git stash --all && git clean -fdx",
      "git add . && git clean -fd",
    ],
  },
  {
    subcommands: "rm",
    options: "f|force cached n|dry-run pathspec-from-file= pathspec-file-nul",
    find: remove,
    loses: { "git rm -f edited added clean": "added edited", "git rm -rf src": "src/deep" },
    harmless: [
      "git rm edited",
      "git rm -f clean",
      "git rm -rf --cached .",
      "git rm -nf edited",
      "git -C ../parent rm module",
      "git -C ../parent rm -f clean",
      "git -C ../parent rm -f --cached module",
    ],
  },
  {
    subcommands: "mv",
    options: "f|force n|dry-run",
    find: move,
    loses: { "git mv -f clean edited": "edited", "git mv --force clean untracked": "untracked" },
    harmless: ["git mv clean edited", "git mv -f edited new", "git mv -f edited src"],
  },
  {
    subcommands: "apply",
    options:
      "R|reverse cached index 3|3way check stat numstat summary apply p= C= exclude= include= directory= whitespace=",
    async find(command) {
      const losses = await reversePatch(command);
      return command.args.has("index", "3way") ? losses : sparingIndex(losses);
    },
    loses: {
      "git diff | git apply -R": "edited src/deep",
      "git diff -R src | git apply": "src/deep",
      "git apply --reverse ../edited.patch": "edited",
    },
    harmless: ["git apply ../edited.patch", "git apply -R --check ../edited.patch", "git diff | git apply -R --cached"],
  },
];
