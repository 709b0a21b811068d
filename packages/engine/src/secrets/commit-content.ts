import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { decodeText, isWithin, runGit } from "@idumb/core";
import { type CommitPlan, EVERYTHING, type Selection } from "./commit-plan.js";
import type { Copy } from "./line-copies.js";
import { ignoresName, type LineIgnores, patternsOnDisk } from "./line-ignores.js";

/** What a commit adds to one file. */
export interface Added {
  /** Absolute. */
  path: string;
  text: string;
  isNewFile: boolean;
}

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_CHARS = 32 * 1024 * 1024;
/** Past this many untracked files, the rest are judged by their names. */
const MAX_FILES_READ = 2000;
/** Each costs a git process. */
const MAX_COPIES = 20;

/** The user's settings must not change what a diff looks like. */
const DIFF = "diff -U0 --no-color --no-ext-diff --no-textconv --no-renames --no-prefix --no-relative".split(" ");

/** What a commit would add. It changes nothing, not even the index. */
export async function contentOf(plan: CommitPlan): Promise<Added[]> {
  const { cwd, takesIndex, selections, unstaged, copies, ignores, hasInit } = plan;
  const [up, staged] = await Promise.all([
    git(["rev-parse", "--show-cdup"], cwd),
    takesIndex ? git([...DIFF, "--cached"], cwd) : "",
  ]);
  if (up === undefined || (hasInit && up.trim() !== "")) return contentOutsideGit(selections, ignores);

  const top = resolve(cwd, up.trim());
  const inTop = selections.filter((selection) => isWithin(top, selection.cwd));
  const selected = await Promise.all(inTop.map((selection) => selectedContent(selection, top)));

  const sweeping = inTop.filter(({ untracked }) => untracked === "unignored");
  const noLongerIgnored = ignores.replacedIn.map((folder) => join(folder, ".env")).filter((path) => existsSync(path));
  const exposed = await newFiles(noLongerIgnored.filter((path) => sweeping.some((each) => covers(each, path))));

  const isForced = (path: string): boolean => inTop.some((each) => each.untracked === "all" && covers(each, path));
  const isLeftOut = ({ path, isNewFile }: Added): boolean =>
    isNewFile && ignoresName(ignores.patterns, path) && !isForced(path);
  const taken = [...selected.flat(), ...exposed].filter((added) => !isLeftOut(added));
  const copied = (await copiedContent(copies, inTop, top)).filter((added) => !isLeftOut(added));

  // What is added again replaces what was staged.
  const byPath = new Map([...addedIn(staged ?? "", top), ...taken].map((added) => [added.path, added]));
  return [...byPath.values(), ...copied].filter(({ path }) => !unstaged.some((removed) => isWithin(removed, path)));
}

function covers({ cwd, pathspecs }: Selection, path: string): boolean {
  return pathspecs.some((pathspec) => pathspec === EVERYTHING || isWithin(resolve(cwd, pathspec), path));
}

async function copiedContent(copies: readonly Copy[], selections: readonly Selection[], top: string): Promise<Added[]> {
  const added: Added[] = [];

  for (const { from, to } of copies.filter((copy) => isWithin(top, copy.to)).slice(0, MAX_COPIES)) {
    if (!(await isSelected(to, selections, top))) continue;

    const [source] = await newFiles([from]);
    added.push({ path: to, text: source?.text ?? "", isNewFile: !existsSync(to) });
  }
  return added;
}

/** For a file that may not be there yet, so git cannot list it. */
async function isSelected(path: string, selections: readonly Selection[], top: string): Promise<boolean> {
  const covering = selections.filter((selection) => covers(selection, path));
  const takes = (untracked: Selection["untracked"]): boolean => covering.some((each) => each.untracked === untracked);

  if (takes("all")) return true;
  if (takes("unignored")) return !(await git(["check-ignore", "--", path], top));
  return takes("none") && Boolean(await git(["ls-files", "--", path], top));
}

/** The same line may run `git init`, and then all that it adds is new. */
async function contentOutsideGit(selections: readonly Selection[], ignores: LineIgnores): Promise<Added[]> {
  const paths: string[] = [];

  for (const { cwd, pathspecs, untracked } of selections) {
    const kept = ignores.replacedIn.includes(cwd) ? [] : await patternsOnDisk(cwd);
    const patterns = untracked === "all" ? [] : [...kept, ...ignores.patterns];

    const named = pathspecs.map((pathspec) => (pathspec === "." || pathspec === EVERYTHING ? ".env" : pathspec));
    paths.push(...named.map((name) => resolve(cwd, name)).filter((path) => !ignoresName(patterns, path)));
  }

  const added = await newFiles(paths);
  return added.filter(({ text }) => text !== "");
}

async function selectedContent({ cwd, pathspecs, untracked }: Selection, top: string): Promise<Added[]> {
  const others = ["ls-files", "-z", "--full-name", "--others", ...(untracked === "all" ? [] : ["--exclude-standard"])];
  const [sinceHead, listed = ""] = await Promise.all([
    git([...DIFF, "HEAD", "--", ...pathspecs], cwd),
    untracked === "none" ? "" : git([...others, "--", ...pathspecs], cwd),
  ]);

  // Before the first commit there is no HEAD.
  const diff = sinceHead ?? (await git([...DIFF, "--", ...pathspecs], cwd)) ?? "";
  const paths = listed.split("\0").flatMap((name) => (name ? [resolve(top, name)] : []));

  return [...addedIn(diff, top), ...(await newFiles(paths))];
}

async function newFiles(paths: readonly string[]): Promise<Added[]> {
  const added: Added[] = [];
  let room = MAX_CHARS;

  for (const path of paths) {
    const stats = added.length < MAX_FILES_READ && room > 0 ? await lstat(path).catch(() => undefined) : undefined;
    const isReadable = stats?.isFile() && stats.size <= MAX_FILE_BYTES;
    const text = isReadable ? await readFile(path).then(decodeText, () => "") : "";

    room -= text.length;
    added.push({ path, text, isNewFile: true });
  }
  return added;
}

function addedIn(diff: string, top: string): Added[] {
  return diff.split(/^diff --git /m).flatMap((section) => {
    const [header = ""] = section.split(/^@@/m, 1);
    const name = /^\+\+\+ "?(.*?)"?\t?$/m.exec(header)?.[1];
    if (name === undefined || name === "/dev/null") return [];

    const lines = section.slice(header.length).split("\n");
    const text = lines.flatMap((line) => (line.startsWith("+") ? [line.slice(1)] : [])).join("\n");
    return [{ path: resolve(top, name), text, isNewFile: /^new file mode/m.test(header) }];
  });
}

async function git(args: readonly string[], cwd: string): Promise<string | undefined> {
  const options = { cwd, timeoutMs: 10_000, maxChars: MAX_CHARS };
  const { code, stdout } = await runGit(["-c", "core.quotePath=false", ...args], options);

  return code === 0 ? stdout : undefined;
}
