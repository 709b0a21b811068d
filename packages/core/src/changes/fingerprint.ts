import { createHash } from "node:crypto";
import { readFile, readlink } from "node:fs/promises";
import { join } from "node:path";
import { stampFrom } from "../storage/stamp.js";
import { statsOf } from "./paths.js";

export const ABSENT = "absent";
/** Stands for content that was there, but that nobody looked at. */
export const UNKNOWN = "unknown";

const MAX_HASHED_BYTES = 4 * 1024 * 1024;
const MAX_CACHED = 50_000;
const BATCH = 32;
/** How long a file must have been unchanged before its fingerprint is kept. */
const SETTLED_MS = 50;

/** Git's blob id of the content; size and mtime if large or unreadable; "absent" if no file is there. Never rejects. */
export function fingerprintOf(root: string, path: string): Promise<string> {
  return new Fingerprints(root).of(path);
}

/** The fingerprints of one project's files. Every uncommitted file is asked for at each call, so they are kept. */
export class Fingerprints {
  private readonly known = new Map<string, { stamp: string; fingerprint: string }>();

  constructor(readonly root: string) {}

  /** As `fingerprintOf`. */
  async of(path: string): Promise<string> {
    const file = join(this.root, path);
    const stats = statsOf(this.root, path);
    if (!stats || !(stats.isFile() || stats.isSymbolicLink())) return ABSENT;

    const outline = `${stats.size}:${stats.mtimeMs}`;
    if (stats.size > MAX_HASHED_BYTES) return outline;

    const stamp = stampFrom(stats, SETTLED_MS);
    const known = this.known.get(file);
    if (known && known.stamp === stamp) return known.fingerprint;

    const content = await (stats.isFile() ? readFile(file) : readlink(file, "buffer")).catch(() => undefined);
    if (!content) return outline;

    const fingerprint = createHash("sha1").update(`blob ${content.length}\0`).update(content).digest("hex");
    if (this.known.size >= MAX_CACHED) this.known.clear();
    if (stamp) this.known.set(file, { stamp, fingerprint });
    return fingerprint;
  }

  async ofAll(paths: Iterable<string>): Promise<Map<string, string>> {
    const queue = new Set(paths).values();
    const found = new Map<string, string>();
    const work = async (): Promise<void> => {
      for (const path of queue) found.set(path, await this.of(path));
    };

    await Promise.all(Array.from({ length: BATCH }, work));
    return found;
  }
}
