import { readFile, readlink } from "node:fs/promises";
import { join } from "node:path";
import { readCommitted, readStatus } from "../changes/git.js";
import { covers } from "../changes/paths.js";
import { ignore } from "../storage/failure.js";
import { decodeText, digest } from "../text.js";
import { withoutCommitted } from "./committed.js";
import type { CopyFolder } from "./folder.js";
import { git } from "./git.js";
import { fileStatsOf } from "./limits.js";
import type { Copy, SavedFile } from "./schema.js";

/** Such as `.env` or `api/.env.local`, but not `.env.example`. */
const ENV_FILE = /(^|\/)(\.env(rc)?([._-](?!example|sample|template)[^/]*)?|[^/]*\.env|\.dev\.vars)$/i;
/** An empty line, or a name that waits for its value. */
const HOLDS_NO_VALUE = /^((export )?\w+=(""|'')?)?$/;

/** Whether the file at this absolute path has the content that was saved. */
export async function hasSavedContent(path: string, file: SavedFile, folder: CopyFolder): Promise<boolean> {
  const stats = fileStatsOf(path);
  if (!stats || stats.isSymbolicLink() !== file.isLink || stats.size !== folder.sizeOf(file.content)) return false;

  const bytes = await (file.isLink ? readlink(path, "buffer") : readFile(path)).catch(ignore);
  return bytes !== undefined && digest(bytes, 64) === file.content;
}

/**
 * Which of a precaution's `suspects` have been lost: removed, emptied, or set back to what git has. A `.env` file
 * is also lost when one of its lines is. Any other change is an edit.
 */
export async function lostAmong(
  root: string,
  copy: Copy,
  suspects: SavedFile[],
  folder: CopyFolder,
): Promise<string[]> {
  const lost: string[] = [];
  const edited: string[] = [];

  for (const file of suspects) {
    const path = join(root, file.path);
    if (await hasSavedContent(path, file, folder)) continue;

    const isLost = !fileStatsOf(path)?.size || (await lacksSavedLines(path, file, folder));
    (isLost ? lost : edited).push(file.path);
  }

  const reverted = await revertedAmong(root, edited, copy.pending?.head);
  return withoutCommitted(root, copy, [...lost, ...reverted].sort(), folder);
}

async function lacksSavedLines(path: string, file: SavedFile, folder: CopyFolder): Promise<boolean> {
  if (file.isLink || !ENV_FILE.test(file.path)) return false;

  const [before, after] = await Promise.all([folder.readContent(file.content), readFile(path)]).catch(() => []);
  if (!before || !after) return false;

  const remaining = new Set(linesOf(after));
  return linesOf(before).some((line) => !HOLDS_NO_VALUE.test(line) && !remaining.has(line));
}

function linesOf(bytes: Buffer): string[] {
  return decodeText(bytes)
    .split("\n")
    .map((line) => line.trim());
}

async function revertedAmong(root: string, edited: string[], earlierHead: string | undefined): Promise<string[]> {
  const status = edited.length > 0 ? await readStatus(root, edited) : undefined;
  if (!status) return [];

  const outsideGit = new Set([...status.untrackedFiles, ...status.untrackedFolders, ...status.ignored]);
  const clean = edited.filter((path) => !status.dirty.has(path) && !covers(outsideGit, path));
  if (clean.length === 0 || status.head === earlierHead) return clean;

  // A file is clean, too, after it was edited further and then committed, as by a release script.
  const lastMove = await git(root, ["reflog", "-1", "--format=%gs"]).catch(() => "");
  if (!lastMove.startsWith("commit")) return clean;

  const committed = await readCommitted(root, earlierHead, status.head);
  return clean.filter((path) => !committed.has(path));
}
