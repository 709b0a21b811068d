import { existsSync, lstatSync, type Stats } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";

const MAX_WALKED = 10_000;

/** One spelling per path, without a final slash. */
export function tidy(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

export function isReportable(path: string): boolean {
  return !posix.isAbsolute(path) && !/(^|\/)(\.git|\.idumb|\.\.)(\/|$)/i.test(path);
}

/** Whether `paths` holds `path` or a folder above it. The root names nothing in particular. */
export function covers(paths: ReadonlySet<string>, path: string): boolean {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1)) {
    if (paths.has(path.slice(0, end))) return true;
  }
  return false;
}

/** Undefined if nothing can be seen there. It blocks, since a trip through the thread pool costs several times more. */
export function statsOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(join(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** The outermost submodule, or other repository inside `root`, that holds `path` or is `path`. */
export function innerRepositoryOf(root: string, path: string): string | undefined {
  const parts = path.split("/");
  const folders = parts.map((_, index) => parts.slice(0, index + 1).join("/"));

  return folders.find((folder) => folder !== "." && existsSync(join(root, folder, ".git")));
}

/** Lists files breadth first, up to a cap. `unread` holds the folders it did not list in full. */
export async function walk(root: string): Promise<{ files: string[]; unread: Set<string> }> {
  const files: string[] = [];
  const unread = new Set<string>();
  const folders = ["."];
  for (const folder of folders) {
    const room = MAX_WALKED - files.length - folders.length;
    const entries = room > 0 && (await readdir(join(root, folder), { withFileTypes: true }).catch(() => undefined));
    if (!entries || entries.length > room) unread.add(folder);
    for (const entry of entries ? entries.slice(0, room) : []) {
      const path = posix.join(folder, entry.name);
      if (isReportable(path) && entry.name !== "node_modules") (entry.isDirectory() ? folders : files).push(path);
    }
  }
  return { files, unread };
}
