import { type Dirent, lstatSync, opendirSync, readFileSync, type Stats } from "node:fs";
import { posix, sep } from "node:path";
import { attempt, realPathOf } from "../../gate/disk.js";

/** How many entries of folders one call may look at. */
const MAX_ENTRIES = 100_000;
/** To open a folder or a file costs as much as this many entries. */
const OPENING_COST = 10;
const MAX_TEXT_BYTES = 1_000_000;

export type Kind = "file" | "folder" | "link";

interface Node {
  /** Left out while the disk says what is there. */
  kind?: Kind | "none";
  /** Where its content is on the disk now. Undefined for what the line itself makes. */
  origin: string | undefined;
  text?: string | undefined;
  /** The entries that the line has changed, or that lead to one. */
  changed: Map<string, Node>;
}

const kindOf = (entry: Stats | Dirent): Kind =>
  entry.isDirectory() ? "folder" : entry.isSymbolicLink() ? "link" : "file";

export const inside = (folder: string, name: string): string => `${folder.replace(/\/$/, "")}/${name}`;

/** The disk as a line would leave it, step by step. Nothing is written. Paths are absolute, with `/` between parts. */
export class Disk {
  private readonly top: Node = { origin: undefined, changed: new Map() };
  private readonly realFolders = new Map<string, string>();
  private entriesSeen = 0;

  /** Listings have been cut short, so what they lack may still be there. */
  get isExhausted(): boolean {
    return this.entriesSeen > MAX_ENTRIES;
  }

  /** Resolves the links among a path's parents. */
  locate(path: string): string {
    const { dir, base } = posix.parse(path);
    if (base === ".." || base === "") return this.follow(path);

    const folder = this.realFolders.get(dir) ?? this.follow(inside(dir, ""));
    this.realFolders.set(dir, folder);
    return inside(folder, base);
  }

  follow(path: string): string {
    return realPathOf(path).replaceAll(sep, "/");
  }

  kind(path: string): Kind | undefined {
    const { kind } = this.nodeAt(path);
    if (kind) return kind === "none" ? undefined : kind;

    const stats = this.stats(path);
    return stats && kindOf(stats);
  }

  isFolder(path: string): boolean {
    return this.kind(this.kind(path) === "link" ? this.follow(path) : path) === "folder";
  }

  stats(path: string): Stats | undefined {
    const { origin } = this.nodeAt(path);
    return origin === undefined ? undefined : attempt(() => lstatSync(origin || "/", { throwIfNoEntry: false }));
  }

  /** A folder's entries, in the order in which `find` meets them. */
  list(path: string): Map<string, Kind> {
    const { origin, changed } = this.nodeAt(path);
    const entries = new Map<string, Kind>();

    const folder = origin === undefined || this.isExhausted ? undefined : attempt(() => opendirSync(`${origin}/`));
    const next = (): Dirent | null | undefined => attempt(() => folder?.readSync());
    for (let entry = next(); entry && this.entriesSeen++ <= MAX_ENTRIES; entry = next()) {
      entries.set(entry.name, kindOf(entry));
    }
    folder?.closeSync();
    this.entriesSeen += OPENING_COST;

    for (const name of changed.keys()) {
      const kind = this.kind(inside(path, name));
      if (kind) entries.set(name, kind);
      else entries.delete(name);
    }
    return entries;
  }

  text(path: string): string | undefined {
    const { origin, text } = this.nodeAt(path);
    const stats = this.stats(path);
    if (origin === undefined || !stats?.isFile() || stats.size > MAX_TEXT_BYTES) return text;

    this.entriesSeen += OPENING_COST + stats.size / 1000;
    return this.isExhausted ? undefined : attempt(() => readFileSync(origin, "utf8"));
  }

  /** Where the content that a path holds by now was before the line began. */
  origins(path: string): string[] {
    const { origin, changed } = this.nodeAt(path);
    if (changed.size > 0) return [...this.list(path).keys()].flatMap((name) => this.origins(inside(path, name)));

    return origin !== undefined && this.kind(path) ? [origin] : [];
  }

  /** Whether nothing is at a path, and the line has had no part in that. */
  isMissing(path: string): boolean {
    return this.nodeAt(path).origin === path && !this.kind(path);
  }

  make(path: string, kind: Kind, text?: string): void {
    this.put(path, { kind, origin: undefined, text, changed: new Map() });
  }

  remove(path: string): void {
    this.put(path, { kind: "none", origin: undefined, changed: new Map() });
  }

  move(from: string, to: string): void {
    const node = this.nodeAt(from);
    this.remove(from);
    this.put(to, node);
  }

  private put(path: string, node: Node): void {
    const names = namesIn(path);
    const last = names.pop() ?? "";

    let parent = this.top;
    for (const name of names) {
      const child = this.childOf(parent, name);
      parent.changed.set(name, child);
      parent = child;
    }
    parent.changed.set(last, node);
  }

  private nodeAt(path: string): Node {
    return namesIn(path).reduce((parent, name) => this.childOf(parent, name), this.top);
  }

  private childOf(parent: Node, name: string): Node {
    const below = parent.origin === undefined ? undefined : `${parent.origin}/${name}`;
    return parent.changed.get(name) ?? { origin: parent === this.top ? name : below, changed: new Map() };
  }
}

/** The first name is empty, or a drive's. */
function namesIn(path: string): string[] {
  return path.replace(/\/$/, "").split("/");
}
