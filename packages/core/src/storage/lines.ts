import { appendFileSync, closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { mkdir, rename, stat } from "node:fs/promises";
import { dirname, relative } from "node:path";
import { ifAbsent, writing } from "./failure.js";
import { readBytes, sameBytes } from "./files.js";
import { retryRename } from "./rename.js";
import type { Storage } from "./storage.js";

export const DEFAULT_MAX_BYTES = 1024 * 1024;

const NEWLINE = 0x0a;

/** Appends whole lines. A file that has reached `maxBytes` first becomes `<path>.1`, replacing the one before. */
export function appendLines(storage: Storage, path: string, lines: string, maxBytes: number): Promise<void> {
  return writing(path, async () => {
    // The system keeps each append whole, and a lock would cost every request many times as much as the write.
    const before = statSync(path, { throwIfNoEntry: false });
    if (before && before.size < maxBytes) return append(path, lines);

    return storage.withLock(`append ${relative(storage.root, path)}`, async () => {
      const existing = await stat(path).catch(ifAbsent);
      if (!existing) await mkdir(dirname(path), { recursive: true });
      else if (existing.isFile() && existing.size >= maxBytes) await retryRename(() => rename(path, `${path}.1`));

      append(path, lines);
    });
  });
}

function append(path: string, lines: string): void {
  const file = openSync(path, "a+");

  try {
    // A line torn by a crash must not swallow the next one.
    const { size } = fstatSync(file);
    const last = Buffer.from([NEWLINE]);
    if (size > 0) readSync(file, last, 0, 1, size - 1);

    appendFileSync(file, last[0] === NEWLINE ? lines : `\n${lines}`);
  } finally {
    closeSync(file);
  }
}

/** Oldest first, the rotated part included. Takes no lock, and starts over if a rotation came in between. */
export async function readLines(path: string): Promise<string[]> {
  for (;;) {
    const rotated = await readBytes(`${path}.1`);
    const current = await readBytes(path);
    if (sameBytes(rotated, await readBytes(`${path}.1`))) return `${rotated ?? ""}\n${current ?? ""}`.split("\n");
  }
}
