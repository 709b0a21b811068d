import { readFileSync, renameSync } from "node:fs";
import { mkdir, open, readFile, readlink, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { errnoOf } from "../errors.js";
import { digest } from "../text.js";
import { failure, ifAbsent, ignore, isAbsent } from "./failure.js";
import { ownedName, sweep } from "./owner.js";
import { retryRename } from "./rename.js";

const NEIGHBOUR_PREFIX = ".idumb-tmp-";

/** How a file's content is recorded in a commit. Null stands for no file. */
export function digestOfBytes(bytes: Buffer | undefined): string | null {
  return bytes ? digest(bytes, 64) : null;
}

/** One short, legal file name for any path or label. Different inputs give different names. */
export function flatName(label: string): string {
  return `${digest(label, 12)}-${label.replace(/[^\w.-]+/g, "_").slice(-80)}`;
}

export async function readBytes(path: string): Promise<Buffer | undefined> {
  try {
    return await readFile(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw failure("read", path, error);
  }
}

export function sameBytes(a: Buffer | undefined, b: Buffer | undefined): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** Synchronous, so that a rename can follow at once. */
export function digestOfFile(path: string): string | null {
  try {
    return digestOfBytes(readFileSync(path));
  } catch (error) {
    if (isAbsent(error)) return null;
    throw failure("read", path, error);
  }
}

/** The file that a write to `path` must replace, also when it or a link's target does not exist yet. */
export async function followLinks(path: string): Promise<string> {
  const real = await realpath(path).catch(ifAbsent);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await followLinks(dirname(path));
  const link = await readlink(path).catch(ignore);
  return link === undefined ? join(folder, basename(path)) : followLinks(resolve(folder, link));
}

/** Writes a new file at `staged` with the mode of the file it is to replace. */
export async function stage(staged: string, content: string | Buffer, target: string, flush: boolean): Promise<void> {
  const existing = await stat(target).catch(ifAbsent);
  const handle = await open(staged, "wx", existing ? 0o600 : 0o666);
  try {
    await handle.writeFile(content);
    if (existing) {
      // Under sudo the file would otherwise pass to root. Some file systems have neither owners nor modes.
      if (process.getuid?.() === 0) await handle.chown(existing.uid, existing.gid).catch(ignore);
      await handle.chmod(existing.mode & 0o7777).catch(ignore);
    }
    if (flush) await handle.sync();
  } finally {
    await handle.close();
  }
}

/** Moves `staged` over `target` atomically, unless `proceed`, asked at the last moment, says no. */
export async function publish(staged: string, target: string, proceed?: () => boolean): Promise<boolean> {
  const move = async (from: string): Promise<boolean> => {
    // A rename can wait for the disk, so it blocks the process only where nothing may come between it and `proceed`.
    if (!proceed) await rename(from, target);
    else if (proceed()) renameSync(from, target);
    else return false;
    return true;
  };
  const folder = dirname(target);
  await mkdir(folder, { recursive: true });
  try {
    return await retryRename(() => move(staged));
  } catch (error) {
    if (errnoOf(error) !== "EXDEV") throw error;
  }
  // A rename cannot cross file systems, so here alone a temporary file stands beside its target.
  await sweep(folder, NEIGHBOUR_PREFIX);
  const neighbour = join(folder, NEIGHBOUR_PREFIX + ownedName());
  try {
    await stage(neighbour, await readFile(staged), target, true);
    if (!(await retryRename(() => move(neighbour)))) return false;
    await rm(staged, { force: true });
    return true;
  } finally {
    await rm(neighbour, { force: true }).catch(ignore);
  }
}
