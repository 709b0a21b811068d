import { createHash } from "node:crypto";
import { ignore } from "../storage/failure.js";
import type { CopyFolder } from "./folder.js";
import { git } from "./git.js";
import type { Copy } from "./schema.js";

/** A line of `git log --raw`: both modes, both object ids, and a letter. */
const RAW_CHANGE = /^:\d+ \d+ [0-9a-f]+ ([0-9a-f]+) /gm;

/**
 * Leaves out the files whose saved content a branch has gained since the copy was made. Work that is committed leaves
 * the disk at a switch of branch, and is not lost.
 */
export async function withoutCommitted(
  root: string,
  copy: Copy,
  paths: string[],
  folder: CopyFolder,
): Promise<string[]> {
  const head = copy.pending?.head;
  if (!head || paths.length === 0) return paths;

  const since = Math.floor(Date.parse(copy.at) / 1000);
  const args = ["log", "--raw", "--no-abbrev", "--format=", `--max-age=${since}`, "--branches", `^${head}`, "--"];
  const log = await git(root, args).catch(() => "");
  const blobs = new Set([...log.matchAll(RAW_CHANGE)].map(([, id]) => id));
  if (blobs.size === 0) return paths;

  const remaining = new Set(paths);
  const algorithm = head.length === 40 ? "sha1" : "sha256";

  for (const file of copy.files.filter(({ path }) => remaining.has(path))) {
    const bytes = await folder.readContent(file.content).catch(ignore);
    if (!bytes) continue;

    const id = createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    if (blobs.has(id)) remaining.delete(file.path);
  }
  return [...remaining];
}
