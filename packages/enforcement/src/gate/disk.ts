import { type Dirent, lstatSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, parse, sep } from "node:path";
import picomatch from "picomatch";

const MAX_LINKS = 40;
const MAX_DEPTH = 256;
/** How many entries one glob or one tree may show. The rest goes unseen. */
const MAX_ENTRIES = 5000;

/** Where a write to an absolute `path` lands, whether or not it exists yet. */
export function realPathOf(path: string, links = 0): string {
  // Another system's path is not on this disk.
  if (!isAbsolute(path)) return path;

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

interface GlobOptions {
  /** `**` stands for any number of folders. */
  isDeepGlob?: boolean | undefined;
  nocase: boolean;
}

/** The paths that the shell would put in place of an absolute glob: the glob itself when nothing matches. */
export function expandGlob(glob: string, { isDeepGlob, nocase }: GlobOptions): string[] {
  const { root } = parse(glob);
  const segments = glob.slice(root.length).split("/").filter(Boolean).slice(0, MAX_DEPTH);
  if (root === "") return [glob];

  let found = [root.slice(0, -1)];
  for (const [at, segment] of segments.entries()) {
    if (isDeepGlob && /^\*{2,3}$/.test(segment) && at < segments.length - 1) {
      found = withSubfolders(found);
      continue;
    }

    const matches = /[*?[]/.test(segment) && segment.length < 256 && picomatch(segment, { noextglob: true, nocase });
    const namesIn = (folder: string): string[] =>
      matches ? entriesOf(`${folder}/`).flatMap(({ name }) => (matches(name) ? name : [])) : [segment];
    found = found.flatMap((folder) => namesIn(folder).map((name) => `${folder}/${name}`)).slice(0, MAX_ENTRIES);
  }

  // A plain name after a wildcard was added to every folder, whether or not it is there.
  const existing = found.filter((path) => attempt(() => lstatSync(path, { throwIfNoEntry: false })));
  return existing.length > 0 ? existing : [glob];
}

/** The folders that `**` reaches, nearest first. It passes over hidden ones, and installed packages would use up the limit. */
function withSubfolders(folders: readonly string[]): string[] {
  const all = new Set(folders);

  for (const folder of all) {
    if (all.size >= MAX_ENTRIES) break;

    const inner = entriesOf(`${folder}/`).filter((entry) => entry.isDirectory());
    for (const { name } of inner) if (!/^(\.|node_modules$)/.test(name)) all.add(`${folder}/${name}`);
  }
  return [...all];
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

/** Undefined when reading fails. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
