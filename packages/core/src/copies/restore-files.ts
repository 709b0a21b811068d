import { chmod, mkdir, rename, rm, rmdir, symlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { statsOf } from "../changes/paths.js";
import { IdumbError } from "../errors.js";
import { ownedName } from "../storage/owner.js";
import { retryRename } from "../storage/rename.js";
import { type CopyFolder, PRIVATE_FILE } from "./folder.js";
import { fileStatsOf } from "./limits.js";
import { hasSavedContent } from "./losses.js";
import { realPathOf, storedPath } from "./places.js";
import type { SavedFile } from "./schema.js";

/** Where a saved path belongs. Throws if a write there would land somewhere else. */
export function targetOf(root: string, path: string, mayLeaveRoot: boolean): string {
  const target = resolve(root, path);
  if (!mayLeaveRoot && storedPath(root, target) === target)
    throw new IdumbError("refused", "it is outside the project");

  // The folders were no links when the copy was made.
  for (let folder = dirname(target); folder !== root && folder !== dirname(folder); folder = dirname(folder)) {
    const stats = statsOf(folder, "");
    if (!stats || stats.isDirectory()) continue;

    const what = stats.isSymbolicLink() ? `a link to ${realPathOf(folder)}` : "a file";
    throw new IdumbError("refused", `${storedPath(root, folder)} is now ${what}. Move it away first`);
  }
  return target;
}

export async function isAsSaved(target: string, file: SavedFile, folder: CopyFolder): Promise<boolean> {
  const mode = (fileStatsOf(target)?.mode ?? 0) & 0o7777;

  return (file.isLink || mode === file.mode) && hasSavedContent(target, file, folder);
}

export async function putFileBack(target: string, file: SavedFile, folder: CopyFolder): Promise<void> {
  await putContent(target, file, await folder.readContent(file.content));
}

/** Puts the file in place by a rename, which is atomic and replaces a link without following it. */
export async function putContent(target: string, file: SavedFile, content: Buffer): Promise<void> {
  if (statsOf(target, "")?.isDirectory()) {
    await rmdir(target).catch(() => {
      throw new IdumbError("refused", "a folder is in its place. Move it away first");
    });
  }
  await mkdir(dirname(target), { recursive: true });

  const staged = join(dirname(target), `.idumb-tmp-${ownedName()}`);
  try {
    if (file.isLink) await symlink(content, staged);
    else {
      await writeFile(staged, content, { flag: "wx", mode: PRIVATE_FILE });
      await chmod(staged, file.mode);
    }
    await retryRename(() => rename(staged, target));
  } finally {
    await rm(staged, { force: true });
  }
}
