import { existsSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "../git.js";
import { digest, excerpt } from "../text.js";
import { fingerprintOf } from "./fingerprint.js";
import { isReportable, statsOf, tidy, walk } from "./paths.js";

/** Past these, an uncommitted file is known by its size and date. */
const MAX_HASHED_FILES = 2000;
const MAX_HASHED_BYTES = 16 * 1024 * 1024;
const MAX_CHARS = 64_000_000;
/** iDumb's own task records change as work goes on. */
const RECORDS = /^(TODO\.md$|\.opencode\/specs\/)/;

export interface TreeState {
  /** Names the content of every file that git does not ignore. Staging and committing leave it as it is. */
  digest: string;
  /** When an uncommitted file was last written, in milliseconds since 1970. */
  changedAt: number;
}

/** Rejects if git fails inside a repository. */
export async function treeStateOf(root: string): Promise<TreeState> {
  const [index, changed] = await Promise.all([
    git(root, ["ls-files", "-z", "--stage"]),
    git(root, ["ls-files", "-z", "--modified", "--others", "--exclude-standard"]),
  ]);

  const ids = new Map<string, string>();
  const uncommitted = new Set(changed?.split("\0").filter(Boolean).map(tidy) ?? (await walk(root)).files);

  for (const [, mode, id = "", path = ""] of (index ?? "").matchAll(/(\d+) (\w+) \d\t([^\0]+)\0/g)) {
    if (counts(path)) ids.set(path, id);
    if (mode === "160000") uncommitted.add(path);
  }

  const toHash: string[] = [];
  let changedAt = 0;

  for (const path of [...uncommitted].filter(counts)) {
    const stats = statsOf(root, path);
    ids.delete(path);
    if (!stats) continue;

    if (stats.isDirectory()) {
      const inner = existsSync(join(root, path, ".git")) ? await treeStateOf(join(root, path)) : undefined;
      if (inner) ids.set(path, inner.digest);
      changedAt = Math.max(changedAt, inner?.changedAt ?? 0);
      continue;
    }

    changedAt = Math.max(changedAt, stats.ctimeMs);
    if (toHash.length >= MAX_HASHED_FILES || stats.size > MAX_HASHED_BYTES)
      ids.set(path, `${stats.size}:${stats.mtimeMs}`);
    else if (index !== undefined && stats.isFile() && !/^"|[\r\n]/.test(path)) toHash.push(path);
    else ids.set(path, await fingerprintOf(root, path));
  }

  // git converts line ends and runs filters, so only git can tell the id that a file will have once it is staged.
  const input = toHash.map((path) => `${join(root, path)}\n`).join("");
  const hashes = input ? (await git(root, ["hash-object", "--stdin-paths"], input))?.split("\n") : [];
  for (const [at, path] of toHash.entries()) ids.set(path, hashes?.[at] ?? "");

  const lines = [...ids].map(([path, id]) => `${id} ${path}`).sort();
  return { digest: digest(lines.join("\0"), 32), changedAt };
}

function counts(path: string): boolean {
  return isReportable(path) && !RECORDS.test(path);
}

/** Undefined where there is no git or no repository. */
async function git(cwd: string, args: string[], input = ""): Promise<string | undefined> {
  const options = { cwd, input, timeoutMs: 15_000, maxChars: MAX_CHARS, env: { LC_ALL: "C" } };
  const { code, ending, stdout, stderr } = await runGit(["-c", "core.safecrlf=false", ...args], options);

  if (code === 0) return stdout;
  if (ending === "missing" || stderr.includes("not a git repository")) return undefined;
  throw new Error(`git could not tell the state of the files: ${excerpt(stderr, 300) || "it ran out of time"}`);
}
