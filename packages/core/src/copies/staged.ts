import { dirname, join } from "node:path";
import { Fingerprints } from "../changes/fingerprint.js";
import { repositoryAround } from "../paths.js";
import { stampOf } from "../storage/stamp.js";
import type { CopyFolder } from "./folder.js";
import { git } from "./git.js";
import { packObjects } from "./packs.js";
import { gitFoldersOf, storedPath } from "./places.js";
import type { StagedFile } from "./schema.js";

const DIFF = ["diff", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=AMT"];
/** The new mode, the new id and the path of a file or a link. A submodule's mode does not match. */
const RECORD = /:\d+ (1[02]\d{4}) \w+ (\w+) \w\0([^\0]+)\0/g;

interface Entry {
  path: string;
  mode: string;
  id: string;
}

export interface StagedOptions {
  /** The commit that is checked out. With it, git is not asked again while that and the index stay the same. */
  head?: string | undefined;
  timeoutMs?: number | undefined;
}

/** Saves the staged versions of one project's files. */
export class StagedVersions {
  private readonly listings = new Map<string, { key: string; entries: Entry[] }>();
  private readonly onDisk = new Fingerprints("");
  private lastPack: { key: string; id: string } | undefined;

  constructor(private readonly root: string) {}

  /** Stores what is staged for these absolute paths, unless HEAD or the file itself has the same content. */
  async save(store: CopyFolder, paths: readonly string[], options: StagedOptions): Promise<StagedFile[]> {
    const wanted = new Set(paths);
    const folders = [...new Set(paths.map((path) => dirname(path)))];
    const saved: StagedFile[] = [];

    for (const top of new Set(folders.flatMap((folder) => repositoryAround(folder) ?? []))) {
      const entries = (await this.entriesOf(top, options)).filter(({ path }) => wanted.has(path));
      const onDisk = await this.onDisk.ofAll(entries.map(({ path }) => path));
      const differing = entries.filter(({ path, id }) => onDisk.get(path) !== id);
      if (differing.length === 0) continue;

      const pack = await this.pack(store, top, differing, options);
      const repository = storedPath(this.root, top);
      saved.push(
        ...differing.map((entry) => ({ ...entry, path: storedPath(this.root, entry.path), repository, pack })),
      );
    }
    return saved;
  }

  private async entriesOf(top: string, { head, timeoutMs }: StagedOptions): Promise<Entry[]> {
    const folders = gitFoldersOf(top);
    if (!folders) return [];

    const stamp = stampOf(join(folders.own, "index"));
    const key = `${head} ${stamp}`;
    const known = this.listings.get(top);
    if (head && stamp && known?.key === key) return known.entries;

    const records = (await git(top, DIFF, { timeoutMs })).matchAll(RECORD);
    const entries = [...records].map(([, mode = "", id = "", path = ""]) => ({ path: join(top, path), mode, id }));
    this.listings.set(top, { key, entries });
    return entries;
  }

  private async pack(store: CopyFolder, top: string, entries: Entry[], options: StagedOptions): Promise<string> {
    const ids = entries.map(({ id }) => id);
    const key = ids.join();

    if (this.lastPack?.key !== key || store.sizeOf(this.lastPack.id) === undefined) {
      this.lastPack = { key, id: await packObjects(store, top, ids, options.timeoutMs) };
    }
    return this.lastPack.id;
  }
}
