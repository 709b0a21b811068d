import { randomBytes } from "node:crypto";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../text.js";
import type { Disk, Replacement } from "./disk.js";
import { ignore } from "./failure.js";
import { flatName, readBytes, sameBytes } from "./files.js";

/** The copies of one stored file under `.idumb/backups/`. Write them only while holding that file's lock. */
export class Backups {
  readonly #disk: Disk;
  readonly #stem: string;
  readonly #latest: string;
  /** Stands in for the copy on disk while that cannot be written. */
  #seen: { bytes: Buffer; at: number; saved: boolean } | undefined;

  constructor(disk: Disk, name: string) {
    this.#disk = disk;
    this.#stem = join(disk.folder, "backups", flatName(name));
    this.#latest = `${this.#stem}.last-good`;
  }

  /** Notes a good state, and tells whether it has yet to be saved. */
  async notice(bytes: Buffer): Promise<boolean> {
    const at = Date.now();
    const saved = sameBytes(bytes, await readBytes(this.#latest).catch(ignore));
    this.#seen = { bytes, at, saved };
    return !saved;
  }

  lastGood(bytes: Buffer): Replacement {
    return { path: this.#latest, content: bytes, flush: false };
  }

  /** States that were good when last seen, the most recent first. */
  async candidates(): Promise<Buffer[]> {
    const seen = this.#seen;
    const stored = await readBytes(this.#latest).catch(ignore);
    const storedAt = (await stat(this.#latest).catch(ignore))?.mtimeMs ?? 0;
    const ordered = seen && !seen.saved && seen.at > storedAt ? [seen.bytes, stored] : [stored, seen?.bytes];
    return ordered.filter((bytes) => bytes !== undefined);
  }

  /** Returns where the copy is. */
  async keepDamaged(bytes: Buffer): Promise<string> {
    const time = new Date().toISOString().replace(/[-:]|\.\d+/g, "");
    const path = `${this.#stem}.damaged-${time}-${randomBytes(4).toString("hex")}`;
    await this.#disk.replace({ path, content: bytes, flush: true });
    return path;
  }

  keepOriginal(bytes: Buffer): Promise<void> {
    const path = `${this.#stem}.original-${digest(bytes, 8)}`;
    return this.#disk.replace({ path, content: bytes, flush: true });
  }
}
