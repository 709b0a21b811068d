import { runProgram } from "../process/run.js";
import { ABSENT } from "./fingerprint.js";
import { tidy } from "./paths.js";

export interface Status {
  head: string | undefined;
  /** Each path that differs from HEAD, with its blob id there. */
  dirty: Map<string, string>;
  ignored: Set<string>;
}

const MAX_CHARS = 64_000_000;
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1, "!": 1 };
const STATUS = ["status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "-uall"];

async function git(root: string, args: string[]): Promise<string | undefined> {
  const options = { cwd: root, timeoutMs: 15_000, maxChars: MAX_CHARS };
  const { code, stdout } = await runProgram("git", ["--no-optional-locks", "--literal-pathspecs", ...args], options);
  return code === 0 && stdout.length < MAX_CHARS ? stdout : undefined;
}

/** A submodule is a folder, so no file is at its path. */
function blobOf(id: string | undefined, mode: string | undefined): string {
  return id === undefined || mode === "160000" || /^0+$/.test(id) ? ABSENT : id;
}

/** Paths are relative to `root`. Undefined if git fails or does not watch `root`. */
export async function readStatus(root: string, scope: string[] = ["."]): Promise<Status | undefined> {
  const [prefix, text] = await Promise.all([
    git(root, ["rev-parse", "--show-prefix"]),
    git(root, [...STATUS, "--ignored=matching", "--", ...scope]),
  ]);
  return prefix === undefined || text === undefined ? undefined : parseStatus(text, prefix.replace(/\n$/, ""));
}

function parseStatus(text: string, prefix: string): Status | undefined {
  const status: Status = { head: undefined, dirty: new Map(), ignored: new Set() };
  for (const record of text.split("\0")) {
    const fields = record.split(" ");
    const kind = fields[0] ?? "";
    if (kind === "#" && fields[1] === "branch.oid" && fields[2] !== "(initial)") status.head = fields[2];
    const skipped = FIELDS_BEFORE_PATH[kind];
    if (skipped === undefined) continue;
    const fullPath = fields.slice(skipped).join(" ");
    if (prefix.startsWith(fullPath) && fullPath.endsWith("/")) return undefined;
    const path = tidy(fullPath.slice(prefix.length));
    if (kind === "!") status.ignored.add(path);
    // A file taken out of the index is listed twice, first with its blob.
    else if (!status.dirty.has(path))
      status.dirty.set(path, blobOf(fields.slice(0, skipped)[kind === "u" ? 8 : 6], fields[3]));
  }
  return status;
}

/** The paths that differ between two commits, each with its blob id in the first. */
export async function readCommitted(root: string, from?: string, to?: string): Promise<Map<string, string>> {
  const blobs = new Map<string, string>();
  if (from === to) return blobs;
  const empty = from && to ? "" : ((await git(root, ["hash-object", "-t", "tree", "--stdin"])) ?? "").trim();
  const text = await git(root, ["diff-tree", "-r", "-z", "--no-renames", "--relative", from ?? empty, to ?? empty]);
  for (const [, mode, id, path] of (text ?? "").matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]+)\0/g)) {
    if (path) blobs.set(path, blobOf(id, mode));
  }
  return blobs;
}
