import { copyFile, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { join, posix } from "node:path";
import { messageOf, Refusal, type RunOptions, type RunResult } from "@idumb/core";
import { dirtyPaths, explain, failure, git, headOf, revParse, tryGit } from "./git.js";
import { findGitFolder, isIndexFree, requireReady } from "./readiness.js";
import { copyStagedModes } from "./staged.js";

interface Request {
  paths: string[];
  mixed: string[];
  message: string;
  signal?: AbortSignal | undefined;
}

interface Commit {
  hash: string;
  files: string[];
}

const MAX_NAMED = 10;
const MAX_INDEX_TRIES = 5;

/**
 * Commits those of `paths` that differ from HEAD; undefined if none does. Paths are files, relative to `root`.
 * The commit is built in an index of its own, so the user's is not touched until the commit exists.
 */
export async function commitPaths(root: string, request: Request): Promise<Commit | undefined> {
  const at: RunOptions = { cwd: root, ...(request.signal && { signal: request.signal }) };
  const folder = await findGitFolder(at);
  let scratch: string | undefined;
  try {
    scratch = await mkdtemp(join(folder, "idumb-"));
    const apart = await indexOfHead(at, folder, join(scratch, "index"));
    const dirty = await dirtyPaths(apart);
    refuseMixed(among(dirty, request.mixed));
    const paths = among(dirty, request.paths);
    if (paths.length === 0) return undefined;
    await requireReady(at, folder);
    await copyStagedModes(at, apart, paths);
    await git(apart, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${paths.join("\0")}\0`);
    if ((await tryGit(apart, ["diff", "--cached", "--quiet"])).code === 0) return undefined;
    return await updateUserIndex({ cwd: root }, folder, await commit(apart, request.message));
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw failure(`The commit could not be prepared (${messageOf(error)}).`, "Fix the cause, then commit the files.");
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true }).catch(() => {});
  }
}

function among(dirty: Set<string>, paths: string[]): string[] {
  return [...new Set(paths.map((path) => posix.normalize(path)))].filter((path) => dirty.has(path)).sort();
}

function refuseMixed(paths: string[]): void {
  if (paths.length === 0) return;
  const names = paths.slice(0, MAX_NAMED).map((path) => JSON.stringify(path));
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  throw failure(
    `Nothing was committed: uncommitted edits that the task did not make are also in ${names.join(", ")}${more}.`,
    "Review them with `git diff`, and commit the task's files yourself.",
  );
}

/** Starts from a copy of the user's index, with its date, so that git need not read every file again. */
async function indexOfHead(at: RunOptions, folder: string, file: string): Promise<RunOptions> {
  const apart = { ...at, env: { GIT_INDEX_FILE: file } };
  const head = await headOf(at);
  if (!head) return apart;
  const original = await stat(join(folder, "index")).catch(() => undefined);
  if (original) {
    await copyFile(join(folder, "index"), file);
    await utimes(file, original.atime, Math.floor(original.mtimeMs / 1000));
  }
  await git(apart, ["read-tree", "--reset", head]);
  return apart;
}

async function commit(apart: RunOptions, message: string): Promise<string> {
  const { signal: _, ...unstoppable } = apart;
  const before = await headOf(apart);
  const withHooks = { ...apart, mayRunLong: true };
  const result = await tryGit(withHooks, ["commit", "--quiet", "--cleanup=whitespace", "--file=-"], message);
  const after = await headOf(unstoppable);
  // Stopping a post-commit hook does not undo the commit.
  const isMade = result.code === 0 || (result.ending !== "exited" && after !== before);
  if (!after || !isMade) throw explain("commit", result);
  return after;
}

/** Without this, the user's index would hold the commit's reverse as a staged change. */
async function updateUserIndex(at: RunOptions, folder: string, hash: string): Promise<Commit> {
  const [prefix, raw] = await Promise.all([
    revParse(at, "--show-prefix"),
    git(at, ["diff-tree", "-r", "-z", "--root", "--no-commit-id", "--no-renames", hash]),
  ]);
  const entries = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g)];
  const input = entries.map(([, mode, id, path]) => `${mode} ${id}\t${path}\0`).join("");

  // Another git can take the lock between the wait and the command.
  const update = (): Promise<RunResult> => tryGit(at, ["update-index", "-z", "--index-info"], input);
  let result = await update();
  for (let tries = 1; result.code !== 0 && tries < MAX_INDEX_TRIES && (await isIndexFree(folder)); tries++) {
    result = await update();
  }
  if (result.code !== 0) {
    throw failure(
      `Commit ${hash} was made, but the index could not be updated.\n${result.output.trim()}`,
      "Run `git restore --staged` on the files of that commit.",
    );
  }
  await tryGit(at, ["update-index", "-q", "--refresh"]);
  return { hash, files: entries.map(([, , , path]) => posix.relative(`/${prefix}`, `/${path}`)) };
}
