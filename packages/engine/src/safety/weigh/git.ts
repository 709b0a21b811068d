// What git knows of the files that are being weighed. Names are relative to `folder`, with `/` between their parts.

import { createHash } from "node:crypto";
import { runGit } from "@idumb/core";

const MAX_CHARS = 64_000_000;
/** A command line holds only so many paths. With more, git is asked about everything. */
const MAX_PATHSPECS = 100;
const SUBMODULE_MODE = "160000";

export interface Index {
  /** The id of each tracked file's staged content. */
  blobs: Map<string, string>;
  /** The files that may differ on disk from their staged content. git does not look at one that it was told to skip. */
  edited: Set<string>;
  /** The files whose staged content is not the last commit's. */
  staged: Set<string>;
}

/** If git fails, or there is no repository, nothing is tracked, which takes nothing of the user's for committed. */
export async function readIndex(folder: string, names: readonly string[]): Promise<Index> {
  const index: Index = { blobs: new Map(), edited: new Set(), staged: new Set() };
  const status = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no", "--ignore-submodules=all"];

  const [listing, changes] = await Promise.all([
    git(folder, ["ls-files", "-z", "--stage", "-v", ...pathspecs(names)]),
    git(folder, [...status, ...pathspecs(names)]),
  ]);
  if (listing === undefined || changes === undefined) return index;

  for (const [, tag, mode, id = "", name = ""] of listing.matchAll(/(\S) (\d+) (\w+) \d\t([^\0]+)\0/g)) {
    if (mode === SUBMODULE_MODE) continue;

    index.blobs.set(name, id);
    if (tag !== "H") index.edited.add(name);
  }

  for (const [, inIndex = "", onDisk, name = ""] of changes.matchAll(/(.)(.) ([^\0]+)\0/g)) {
    if (onDisk !== " ") index.edited.add(name);
    if (/[AMT]/.test(inIndex)) index.staged.add(name);
  }
  return index;
}

/** The id of each file's content in the last commit. It reads no index, so it is quick in any repository. */
export async function readCommittedBlobs(folder: string, names: readonly string[]): Promise<Map<string, string>> {
  const listing = names.length > 0 ? await git(folder, ["ls-tree", "-r", "-z", "HEAD", ...pathspecs(names)]) : "";
  const entries = (listing ?? "").matchAll(/\d+ blob (\w+)\t([^\0]+)\0/g);

  return new Map([...entries].map(([, id = "", name = ""]) => [name, id]));
}

/** The fingerprint that a committed text has on disk where git checks it out with CRLF. */
export async function fingerprintWithCrlf(folder: string, blob: string): Promise<string | undefined> {
  const text = await git(folder, ["cat-file", "blob", blob]);
  if (text === undefined) return undefined;

  const content = Buffer.from(text.replace(/\r?\n/g, "\r\n"));
  return createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
}

export async function ignoredAmong(folder: string, names: readonly string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();

  // This command takes no literal pathspecs, so the prefix keeps a leading colon from being read as magic.
  const input = names.map((name) => `./${name}\0`).join("");
  const args = ["--no-literal-pathspecs", "check-ignore", "-z", "--stdin", "--no-index"];
  const { stdout } = await runGit(args, { cwd: folder, input, timeoutMs: 15_000, maxChars: MAX_CHARS });

  return new Set(stdout.split("\0").map((name) => name.slice("./".length)));
}

/** Whether a remote has every commit and stash of a repository, so that a new clone brings all of them back. */
export async function isAllPushed(folder: string): Promise<boolean> {
  const unpushed = await git(folder, [
    "rev-list",
    "--max-count=1",
    "--exclude=refs/tags/*",
    "--all",
    "--not",
    "--remotes",
  ]);

  return unpushed === "";
}

function pathspecs(names: readonly string[]): string[] {
  return names.length > MAX_PATHSPECS ? [] : ["--", ...names.map((name) => name || ".")];
}

async function git(cwd: string, args: string[]): Promise<string | undefined> {
  const options = { cwd, timeoutMs: 15_000, maxChars: MAX_CHARS };
  const { code, stdout } = await runGit(["--literal-pathspecs", ...args], options);

  return code === 0 && stdout.length < MAX_CHARS ? stdout : undefined;
}
