// Where a project's copies are kept, and how they name its files.

import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { isWithin } from "../paths.js";

export interface GitFolders {
  /** Holds the worktree's own index and HEAD. */
  own: string;
  /** Holds the objects and refs that all worktrees share. */
  common: string;
}

/** Reads the files that gitrepository-layout(5) describes. Undefined unless `root` is the top of a worktree. */
export function gitFoldersOf(root: string): GitFolders | undefined {
  const dotGit = join(root, ".git");
  const stats = statSync(dotGit, { throwIfNoEntry: false });
  if (!stats) return undefined;

  const own = stats.isFile() ? resolve(root, readLine(dotGit).replace(/^gitdir:\s*/, "")) : dotGit;
  if (!existsSync(join(own, "HEAD"))) return undefined;

  const pointer = join(own, "commondir");
  return { own, common: existsSync(pointer) ? resolve(own, readLine(pointer)) : own };
}

/** git's name for a linked worktree. Empty for the main one, and outside git. */
export function worktreeNameOf(root: string): string {
  const folders = gitFoldersOf(root);

  return folders && folders.own !== folders.common ? basename(folders.own) : "";
}

/** The path with its links resolved, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
  }
}

/** An absolute path as a copy stores it: relative, with `/`, if it lies in `root`. */
export function storedPath(root: string, path: string): string {
  if (!isWithin(root, path)) return path;

  return relative(root, path).replaceAll(sep, "/") || ".";
}

function readLine(file: string): string {
  return readFileSync(file, "utf8").trim();
}
