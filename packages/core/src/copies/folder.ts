import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { statsOf } from "../changes/paths.js";
import { IdumbError } from "../errors.js";
import { ifAbsent } from "../storage/failure.js";
import { withLock } from "../storage/lock.js";
import { ownedName } from "../storage/owner.js";
import { retryRename } from "../storage/rename.js";
import { digest } from "../text.js";
import { type Copy, copySchema } from "./schema.js";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/**
 * The files of one store. `content/` has each content once, under its hash, and `list/` one JSON file for each copy.
 * Every file arrives whole, by a rename, and a copy only after its content, so a crash leaves no broken copy.
 */
export class CopyFolder {
  readonly temp: string;
  readonly content: string;
  readonly list: string;

  constructor(readonly folder: string) {
    this.temp = join(folder, "tmp");
    this.content = join(folder, "content");
    this.list = join(folder, "list");
  }

  async prepare(): Promise<void> {
    for (const folder of [this.temp, this.content, this.list, join(this.folder, "locks")]) {
      if (!existsSync(folder)) await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER });
    }
  }

  /** Whoever adds or removes content holds this lock, so that none is removed just as a new copy comes to need it. */
  locked<R>(work: () => Promise<R>, patienceMs?: number): Promise<R> {
    return withLock(this, "the saved copies", work, patienceMs);
  }

  /** Undefined if there is no such content. */
  sizeOf(id: string): number | undefined {
    return statsOf(this.content, id)?.size;
  }

  /** Stores the bytes, unless they are there already, and gives their id. */
  async putContent(bytes: Buffer): Promise<string> {
    const id = digest(bytes, 64);
    if (this.sizeOf(id) !== bytes.length) await this.publish(join(this.content, id), bytes);

    return id;
  }

  async readContent(id: string): Promise<Buffer> {
    const bytes = await readFile(join(this.content, id)).catch(ifAbsent);
    if (!bytes || digest(bytes, 64) !== id) throw new IdumbError("storage", "its saved content is missing or damaged");

    return bytes;
  }

  putCopy(copy: Copy): Promise<void> {
    return this.publish(this.fileOf(copy.id), JSON.stringify(copy));
  }

  hasCopy(id: string): boolean {
    return existsSync(this.fileOf(id));
  }

  removeCopy(id: string): Promise<void> {
    return rm(this.fileOf(id), { force: true });
  }

  /** Newest first. `unreadable` has the files that are damaged, or that a later version of iDumb wrote. */
  async readCopies(): Promise<{ copies: Copy[]; unreadable: string[] }> {
    const copies: Copy[] = [];
    const unreadable: string[] = [];

    for (const name of (await readdir(this.list).catch(ifAbsent)) ?? []) {
      const file = join(this.list, name);
      const text = name.endsWith(".json") ? await readFile(file, "utf8").catch(ifAbsent) : undefined;
      if (text === undefined) continue;

      try {
        copies.push(copySchema.parse(JSON.parse(text)));
      } catch {
        unreadable.push(file);
      }
    }
    return { copies: copies.sort(newestFirst), unreadable };
  }

  private fileOf(id: string): string {
    return join(this.list, `${id}.json`);
  }

  private async publish(target: string, content: Buffer | string): Promise<void> {
    const staged = join(this.temp, ownedName());
    try {
      await writeFile(staged, content, { mode: PRIVATE_FILE });
      await retryRename(() => rename(staged, target));
    } catch (error) {
      await rm(staged, { force: true });
      throw error;
    }
  }
}

export function newestFirst(a: Copy, b: Copy): number {
  return Date.parse(b.at) - Date.parse(a.at);
}
