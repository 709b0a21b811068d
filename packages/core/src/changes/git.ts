import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { runGit } from "../git.js";
import type { RunResult } from "../process/run.js";
import { excerpt } from "../text.js";
import { ABSENT } from "./fingerprint.js";
import { covers, innerRepositoryOf, tidy } from "./paths.js";

/** What git says of a project and its submodules. Paths are relative to the project's root. */
export interface Status {
  head: string | undefined;
  /** Each tracked path that differs from HEAD, with its blob id there. */
  dirty: Map<string, string>;
  untrackedFiles: string[];
  /** Folders with no tracked file. What they hold is not listed. */
  untrackedFolders: string[];
  ignored: Set<string>;
  /** Each submodule that differs from HEAD: the commit that HEAD records for it, and the one that it is at. */
  submodules: Map<string, { recorded: string; current: string }>;
}

const MAX_CHARS = 64_000_000;
/** A command line holds only so many paths. With more, git is asked about everything. */
const MAX_PATHSPECS = 100;
const SUBMODULE_MODE = "160000";
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };
const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"];
const STATUS_DETAIL = ["--untracked-files=normal", "--ignore-submodules=none"];

/** Undefined where there is no git, no repository, or `root` is ignored. Rejects if git fails in any other way. */
export async function readStatus(root: string, scope: readonly string[] = ["."]): Promise<Status | undefined> {
  const pathspecs = scope.length > MAX_PATHSPECS ? ["."] : scope;

  // git says nothing of a path inside another repository, so that one is asked about it.
  const innerScopes = new Map<string, string[]>();
  const outerScope = pathspecs.map((path) => {
    const inner = innerRepositoryOf(root, path);
    if (inner) innerScopes.set(inner, [...(innerScopes.get(inner) ?? []), posix.relative(inner, path) || "."]);
    return inner ?? path;
  });

  const status = await readOneRepository(root, "matching", outerScope.map(literal));
  if (status) await addInnerRepositories(root, status, innerScopes);

  return status;
}

/**
 * As `readStatus` for the whole project, but git does not search `folders` for ignored files, which takes a visit to
 * every name in them. Undefined unless each of them is still a folder with no tracked file.
 */
export async function readStatusAround(root: string, folders: readonly string[]): Promise<Status | undefined> {
  const exclusions = folders.map((folder) => `:(literal,exclude)${folder}`);
  const [inside, around] = await Promise.all([
    readOneRepository(root, "no", folders.map(literal)),
    readOneRepository(root, "matching", [literal("."), ...exclusions]),
  ]);

  const areUntracked = inside?.dirty.size === 0 && folders.every((folder) => inside.untrackedFolders.includes(folder));
  if (!around || !areUntracked) return undefined;

  // When a folder above has become untracked too, git names that one, and it stands for all that it holds.
  const named = new Set(around.untrackedFolders);
  around.untrackedFolders.push(...folders.filter((folder) => !covers(named, folder)));

  await addInnerRepositories(root, around, new Map());
  return around;
}

/** The paths that differ between two commits, each with its blob id in the first. */
export async function readCommitted(root: string, from?: string, to?: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  if (from === to) return blobs;

  const empty = from && to ? "" : outputOf(await git(root, ["hash-object", "-t", "tree", "--stdin"])).trim();
  const diff = await git(root, ["diff-tree", "-r", "-z", "--no-renames", "--relative", from ?? empty, to ?? empty]);

  for (const [, mode, id, path] of outputOf(diff).matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]+)\0/g)) {
    if (path) blobs.set(path, blobOf(id, mode));
  }
  return blobs;
}

/** A pathspec in which no character is a pattern. */
function literal(path: string): string {
  return `:(literal)${path}`;
}

async function readOneRepository(
  root: string,
  ignored: "matching" | "no",
  pathspecs: readonly string[],
): Promise<Status | undefined> {
  const result = await git(root, [...STATUS, ...STATUS_DETAIL, `--ignored=${ignored}`, "--", ...pathspecs]);
  if (result.ending === "missing" || result.stderr.includes("not a git repository")) return undefined;

  const isTop = existsSync(join(root, ".git"));
  const prefix = isTop ? "" : outputOf(await git(root, ["rev-parse", "--show-prefix"])).replace(/\n$/, "");
  return parseStatus(outputOf(result), prefix);
}

function parseStatus(text: string, prefix: string): Status | undefined {
  const status: Status = {
    head: undefined,
    dirty: new Map(),
    untrackedFiles: [],
    untrackedFolders: [],
    ignored: new Set(),
    submodules: new Map(),
  };

  for (const record of text.split("\0")) {
    const fields = record.split(" ");
    const kind = fields[0] ?? "";
    if (kind === "#" && fields[1] === "branch.oid" && fields[2] !== "(initial)") status.head = fields[2];

    const skipped = FIELDS_BEFORE_PATH[kind];
    if (skipped === undefined) continue;
    const fullPath = fields.slice(skipped).join(" ");
    const path = tidy(fullPath.slice(prefix.length));

    if (kind === "!" && path === ".") return undefined;
    if (kind === "!") status.ignored.add(path);
    else if (kind === "?") (fullPath.endsWith("/") ? status.untrackedFolders : status.untrackedFiles).push(path);
    else {
      const idInHead = fields[kind === "u" ? 8 : 6] ?? ABSENT;
      status.dirty.set(path, blobOf(idInHead, fields[3]));
      if (fields[2]?.startsWith("S")) status.submodules.set(path, { recorded: idInHead, current: idInHead });
    }
  }
  return status;
}

/** Adds what changed submodules say, and the repositories in `scopes`, each about its own paths. */
async function addInnerRepositories(root: string, status: Status, scopes: Map<string, string[]>): Promise<void> {
  for (const folder of new Set([...status.submodules.keys(), ...scopes.keys()])) {
    const isCheckedOut = existsSync(join(root, folder, ".git"));
    const inner = isCheckedOut ? await readStatus(join(root, folder), scopes.get(folder)) : undefined;
    if (inner) addInner(status, folder, inner);
  }
}

function addInner(status: Status, folder: string, inner: Status): void {
  const outer = (path: string): string => posix.join(folder, path);

  for (const [path, blob] of inner.dirty) status.dirty.set(outer(path), blob);
  for (const path of inner.untrackedFiles) status.untrackedFiles.push(outer(path));
  for (const path of inner.untrackedFolders) status.untrackedFolders.push(outer(path));
  for (const path of inner.ignored) status.ignored.add(outer(path));
  for (const [path, commits] of inner.submodules) status.submodules.set(outer(path), commits);

  const submodule = status.submodules.get(folder);
  if (submodule && inner.head) submodule.current = inner.head;
}

/** A submodule is a folder, so no file is at its path. */
function blobOf(id: string | undefined, mode: string | undefined): string {
  return id === undefined || mode === SUBMODULE_MODE || /^0+$/.test(id) ? ABSENT : id;
}

/** git's messages are read here, so they must be in English. The user's environment must not turn `:(…)` into text. */
function git(root: string, args: string[]): Promise<RunResult> {
  const options = { cwd: root, timeoutMs: 15_000, maxChars: MAX_CHARS, env: { LC_ALL: "C" } };

  return runGit(["--no-literal-pathspecs", ...args], options);
}

function outputOf({ code, ending, stdout, stderr }: RunResult): string {
  if (code === 0 && stdout.length < MAX_CHARS) return stdout;

  const cause = ending === "timeout" ? "it ran out of time" : excerpt(stderr, 300) || "its answer is too long";
  throw new Error(`git could not tell which files changed: ${cause}`);
}
