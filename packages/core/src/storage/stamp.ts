import { type BigIntStats, statSync } from "node:fs";
import { failure, isAbsent } from "./failure.js";

export const ABSENT = "absent";

/**
 * A string that changes whenever the file does. It is undefined just after a change: file times move in ticks and
 * inodes are reused, so a second change within the same tick could look identical.
 */
export function stampOf(path: string): string | undefined {
  let stats: BigIntStats | undefined;
  try {
    stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  } catch (error) {
    if (!isAbsent(error)) throw failure("read", path, error);
  }
  if (!stats) return ABSENT;
  const tickMs = stats.ctimeNs % 1_000_000_000n === 0n ? 2000 : 20;
  if (Math.abs(Date.now() - Number(stats.ctimeMs)) < tickMs) return undefined;
  return `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;
}
