import { type Stats, statSync } from "node:fs";
import { failure, isAbsent } from "./failure.js";

export const ABSENT = "absent";

/** A string that changes whenever the file does, for keeping what was read from it. See `stampFrom`. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? stampFrom(stats) : ABSENT;
  } catch (error) {
    if (isAbsent(error)) return ABSENT;
    throw failure("read", path, error);
  }
}

/**
 * Undefined just after a change: file times move in ticks and inodes are reused, so a second change within the same
 * tick could look identical.
 */
export function stampFrom({ ino, size, mtimeMs, ctimeMs }: Stats, fineTickMs = 20): string | undefined {
  const tickMs = ctimeMs % 1000 === 0 ? 2000 : fineTickMs;
  return Math.abs(Date.now() - ctimeMs) < tickMs ? undefined : `${ino}:${size}:${mtimeMs}:${ctimeMs}`;
}
