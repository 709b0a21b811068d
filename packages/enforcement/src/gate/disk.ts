import { type Dirent, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, sep } from "node:path";
import picomatch from "picomatch";

const MAX_LINKS = 40;
const MAX_DEPTH = 256;
/** How many entries one glob or one tree may show. The rest goes unseen. */
const MAX_ENTRIES = 5000;

/** Where a write to an absolute `path` lands, whether or not it exists yet. */
export function realPathOf(path: string, links = 0): string {
  const missing: string[] = [];
  for (let head = path; missing.length < MAX_DEPTH && head !== dirname(head); head = dirname(head)) {
    const stat = attempt(() => lstatSync(head, { throwIfNoEntry: false }));
    const real = stat && attempt(() => realpathSync.native(head));
    if (real) return join(real, ...missing);
    const dangling = stat?.isSymbolicLink() && links < MAX_LINKS && attempt(() => readlinkSync(head));
    if (dangling) {
      const target = isAbsolute(dangling) ? dangling : `${dirname(head)}${sep}${dangling}`;
      return join(realPathOf(target, links + 1), ...missing);
    }
    missing.unshift(basename(head));
  }
  return join(path);
}

/** The paths that the shell would put in place of an absolute glob: the glob itself when nothing matches. */
export function expandGlob(glob: string): string[] {
  let found = [""];
  for (const segment of glob.split("/").filter(Boolean).slice(0, MAX_DEPTH)) {
    const matches = /[*?[]/.test(segment) && segment.length < 256 && picomatch(segment, { noextglob: true });
    const namesIn = (folder: string): string[] =>
      matches ? entriesOf(`${folder}/`).flatMap(({ name }) => (matches(name) ? name : [])) : [segment];
    found = found.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`)).slice(0, MAX_ENTRIES);
  }
  return found.length > 0 ? found : [glob];
}

/** What lies under a folder, nearest first. */
export function contentsOf(folder: string): string[] {
  const paths: string[] = [];
  const queue = [folder];
  for (const parent of queue) {
    if (paths.length >= MAX_ENTRIES) break;
    for (const entry of entriesOf(parent)) {
      paths.push(join(parent, entry.name));
      if (entry.isDirectory() && !/^(\.git|node_modules)$/.test(entry.name)) queue.push(join(parent, entry.name));
    }
  }
  return paths;
}

function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
