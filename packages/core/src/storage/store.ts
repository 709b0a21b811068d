import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { IdumbError, messageOf } from "../errors.js";
import { decodeText } from "../text.js";
import { Backups } from "./backups.js";
import type { Disk } from "./disk.js";
import { type Decoded, decode, encode, encodeOver, type Format, salvage } from "./document.js";
import { ignore } from "./failure.js";
import { readBytes, sameBytes } from "./files.js";
import { withLock } from "./lock.js";
import { ABSENT, stampOf } from "./stamp.js";

export interface Store<T> {
  /** Costs one stat while the file is unchanged, and then returns the same object, which must not be mutated. */
  read(): Promise<T>;
  /** Calls `change` once, under the file's lock. Returning `current` itself writes nothing. */
  update(change: (current: T) => T | Promise<T>): Promise<T>;
  /** If the file is gone, what it held when it was last read or written. */
  vanished?(): Promise<T | undefined>;
}

interface Snapshot<T> {
  bytes: Buffer | undefined;
  decoded: Decoded<T>;
  /** What readers get: the file's content, or the last good state when that is unusable. */
  value: T;
  reported?: boolean;
}

/** Editors and git empty a file before they fill it, which for a moment looks like damage. */
const SAVE_PAUSE_MS = 50;
/** Each is a message to the user. The rest show once these are mended. */
const MAX_PROBLEMS = 10;

export class FileStore<T> implements Store<T> {
  readonly #disk: Disk;
  readonly #format: Format<T>;
  readonly #path: string;
  readonly #name: string;
  readonly #backups: Backups;
  #snapshot: Snapshot<T> | undefined;
  #cached: { stamp: string; value: T } | undefined;

  constructor(disk: Disk, path: string, format: Format<T>) {
    this.#disk = disk;
    this.#format = format;
    this.#path = resolve(disk.root, path);
    this.#name = relative(disk.root, this.#path);
    this.#backups = new Backups(disk, this.#name);
  }

  async read(): Promise<T> {
    const stamp = stampOf(this.#path);
    if (this.#cached && this.#cached.stamp === stamp) return this.#cached.value;

    const previous = this.#snapshot;
    const snapshot = await this.#load();
    const { decoded } = snapshot;
    if (decoded.kind === "damaged" && !this.#format.handEdited) return this.#readDamaged(snapshot, decoded.cause);

    if (decoded.kind === "good") {
      this.#reportOnce(
        snapshot,
        ...decoded.problems.slice(0, MAX_PROBLEMS).map((problem) => `${this.#name}, ${problem}`),
      );
      if (snapshot !== previous) await this.#backUpFromRead(snapshot.bytes);
    } else {
      if (!snapshot.reported && (await this.#isBeingSaved(snapshot))) return this.read();
      this.#reportOnce(
        snapshot,
        `${this.#fault(decoded)} Until then its last good state, or what can be read, is used.`,
      );
    }

    // "Absent" can come round again, so it must not label a file that appeared after the stat.
    if (stamp !== undefined && (stamp === ABSENT) === (snapshot.bytes === undefined)) {
      this.#cached = { stamp, value: snapshot.value };
    }
    return snapshot.value;
  }

  update(change: (current: T) => T | Promise<T>): Promise<T> {
    return this.#locked(async () => {
      const { bytes, decoded, value } = await this.#loadRepaired();
      if (decoded.kind !== "good") throw new IdumbError("storage", `${this.#fault(decoded)} Nothing was changed.`);
      const next = await change(value);
      if (next === value) {
        await this.#backUp(bytes).catch(ignore);
        return value;
      }
      if (bytes && decoded.migrated) await this.#backups.keepOriginal(bytes);
      return (await this.#write(encodeOver(this.#format, next, bytes))).value;
    });
  }

  async vanished(): Promise<T | undefined> {
    return stampOf(this.#path) === ABSENT ? (await this.#lastGood())?.value : undefined;
  }

  #locked<R>(work: () => Promise<R>, patienceMs?: number): Promise<R> {
    return withLock(this.#disk, this.#name, work, patienceMs);
  }

  async #load(): Promise<Snapshot<T>> {
    const bytes = await readBytes(this.#path);
    if (this.#snapshot && sameBytes(bytes, this.#snapshot.bytes)) return this.#snapshot;
    const decoded: Decoded<T> = bytes
      ? decode(this.#format, bytes)
      : { kind: "good", value: this.#format.empty(), migrated: false, problems: [] };
    if (decoded.kind === "newer") throw this.#tooNew(decoded.version);
    if (decoded.kind === "good") return this.#adopt({ bytes, decoded, value: decoded.value });

    const value = (await this.#lastGood())?.value ?? (bytes && salvage(this.#format, bytes)) ?? this.#format.empty();
    return this.#adopt({ bytes, decoded, value });
  }

  /** Overlapping calls that saw the same bytes share one snapshot, and so one value and one report. */
  #adopt(snapshot: Snapshot<T>): Snapshot<T> {
    if (!this.#snapshot || !sameBytes(snapshot.bytes, this.#snapshot.bytes)) this.#snapshot = snapshot;
    return this.#snapshot;
  }

  async #write(bytes: Buffer): Promise<Snapshot<T>> {
    const decoded = decode(this.#format, bytes);
    if (decoded.kind !== "good") {
      const cause = decoded.kind === "damaged" ? decoded.cause : decoded.kind;
      throw new IdumbError("storage", `Refused to write invalid data to ${this.#name} (${cause}).`);
    }
    await this.#disk.replace({ path: this.#path, content: bytes, flush: true }, this.#backups.lastGood(bytes));
    await this.#backups.notice(bytes);
    return this.#adopt({ bytes, decoded, value: decoded.value });
  }

  async #lastGood(): Promise<{ bytes: Buffer; value: T } | undefined> {
    for (const bytes of await this.#backups.candidates()) {
      const decoded = decode(this.#format, bytes);
      if (decoded.kind === "good") return { bytes, value: decoded.value };
      if (decoded.kind === "newer") throw this.#tooNew(decoded.version);
    }
    return undefined;
  }

  /** Needs the lock. */
  async #loadRepaired(): Promise<Snapshot<T>> {
    for (;;) {
      const snapshot = await this.#load();
      const { bytes, decoded } = snapshot;
      if (!bytes || decoded.kind !== "damaged") return snapshot;
      if (await this.#isBeingSaved(snapshot)) continue;

      // Only its author can mend a file that people edit, unless there is nothing in it to lose.
      if (this.#format.handEdited && /[^\s{}[\]]/.test(decodeText(bytes))) return snapshot;

      const good = await this.#lastGood();
      const copy = await this.#backups.keepDamaged(bytes);
      const restored = await this.#write(good?.bytes ?? encode(this.#format, this.#format.empty()));
      const outcome = good ? "The last good state was restored" : "There was no backup, so it starts empty";
      this.#disk.report(
        `${this.#name} was damaged (${decoded.cause}). ${outcome}. ` +
          `The damaged copy is ${relative(this.#disk.root, copy)}.`,
      );
      return restored;
    }
  }

  async #isBeingSaved({ bytes }: Snapshot<T>): Promise<boolean> {
    await sleep(SAVE_PAUSE_MS);
    return !sameBytes(bytes, await readBytes(this.#path));
  }

  /** A read must work where nothing can be written, so a failed repair is reported, not thrown. */
  async #readDamaged(snapshot: Snapshot<T>, cause: string): Promise<T> {
    try {
      return (await this.#locked(() => this.#loadRepaired())).value;
    } catch (error) {
      this.#reportOnce(
        snapshot,
        `${this.#name} is damaged (${cause}) and was left in place; the last good state, if any, is used. ` +
          messageOf(error),
      );
      return snapshot.value;
    }
  }

  /** Needs the lock. */
  async #backUp(bytes: Buffer | undefined): Promise<void> {
    if (bytes && (await this.#backups.notice(bytes))) await this.#disk.replace(this.#backups.lastGood(bytes));
  }

  /** Never waits and never creates `.idumb/`. Whoever holds the lock makes the backup instead. */
  async #backUpFromRead(bytes: Buffer | undefined): Promise<void> {
    if (!bytes || !(await this.#backups.notice(bytes)) || !existsSync(this.#disk.folder)) return;
    await this.#locked(async () => {
      if (sameBytes(bytes, await readBytes(this.#path))) await this.#backUp(bytes);
    }, 0).catch(ignore);
  }

  #reportOnce(snapshot: Snapshot<T>, ...messages: string[]): void {
    if (!snapshot.reported) for (const message of messages) this.#disk.report(message);
    snapshot.reported = true;
  }

  #fault(decoded: Decoded<T>): string {
    if (decoded.kind === "damaged")
      return `${this.#name} is damaged (${decoded.cause}), and was left as it is. Mend it.`;

    return `${this.#name} has an unresolved git merge conflict. Resolve it and remove the <<<<<<< markers.`;
  }

  #tooNew(version: number): IdumbError {
    return new IdumbError(
      "storage",
      `${this.#name} was written by a newer iDumb (format version ${version}; this one reads up to ` +
        `${this.#format.version}). It was left as it is. Update iDumb to use it.`,
    );
  }
}
