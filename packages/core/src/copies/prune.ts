import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { statsOf } from "../changes/paths.js";
import { sweep } from "../storage/owner.js";
import type { CopyFolder } from "./folder.js";
import { STORE_BYTES } from "./limits.js";
import { contentsOf } from "./schema.js";

const DAY_MS = 86_400_000;

export function isExpired(atMs: number, keepDays: number): boolean {
  return Date.now() - atMs > keepDays * DAY_MS;
}

/** Removes the copies that are too old or no longer fit, and all content that no copy needs. Hold the store's lock. */
export async function prune(store: CopyFolder, keepDays: number, maxBytes: number = STORE_BYTES): Promise<void> {
  const { copies, unreadable } = await store.readCopies();
  const needed = new Set<string>();
  let bytes = 0;

  for (const copy of copies) {
    if (isExpired(Date.parse(copy.at), keepDays)) {
      await store.removeCopy(copy.id);
      continue;
    }

    const added = [...new Set(contentsOf(copy))].filter((id) => !needed.has(id));
    for (const id of added) bytes += store.sizeOf(id) ?? 0;

    if (bytes > maxBytes && copy !== copies[0]) await store.removeCopy(copy.id);
    else for (const id of added) needed.add(id);
  }

  // A copy that cannot be read may need any content that is older than itself, until it expires too.
  let sparedUntil = 0;
  for (const file of unreadable) {
    const writtenAt = statsOf(file, "")?.mtimeMs ?? 0;
    if (isExpired(writtenAt, keepDays)) await rm(file, { force: true });
    else sparedUntil = Math.max(sparedUntil, writtenAt);
  }

  for (const id of await readdir(store.content)) {
    const isSpared = needed.has(id) || (statsOf(store.content, id)?.mtimeMs ?? 0) <= sparedUntil;
    if (!isSpared) await rm(join(store.content, id), { force: true });
  }
  await sweep(store.temp);
}
