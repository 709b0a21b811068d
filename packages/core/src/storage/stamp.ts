import { type Stats, statSync } from "node:fs";
import { failure, isAbsent } from "./failure.js";

export const ABSENT = "absent";
export const FINE_TICK_MS = 20;

export type Stamp = Stats | typeof ABSENT;

/** A string that changes whenever the file does, for keeping what was read from it. See `stampFrom`. */
export function stampOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats === ABSENT ? stats : stampFrom(stats);
}

/**
 * Undefined just after a change: file times move in ticks and inodes are reused, so a second change within the same
 * tick could look identical.
 */
export function stampFrom(stats: Stats, fineTickMs: number = FINE_TICK_MS): string | undefined {
  return isSettled(stats, fineTickMs) ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : undefined;
}

/** As `stampOf`, for `isUnchanged`, which builds no string: a store asks many times for each tool call. */
export function exactStampOf(path: string): Stamp | undefined {
  const stats = statOf(path);
  return stats === ABSENT || isSettled(stats, FINE_TICK_MS) ? stats : undefined;
}

/** False, too, when the file cannot be looked at. */
export function isUnchanged(path: string, then: Stamp): boolean {
  try {
    const now = statOf(path);
    if (now === ABSENT || then === ABSENT) return now === then;
    return (
      now.ino === then.ino && now.size === then.size && now.mtimeMs === then.mtimeMs && now.ctimeMs === then.ctimeMs
    );
  } catch {
    return false;
  }
}

function isSettled({ ctimeMs }: Stats, fineTickMs: number): boolean {
  return Math.abs(Date.now() - ctimeMs) >= (ctimeMs % 1000 === 0 ? 2000 : fineTickMs);
}

function statOf(path: string): Stamp {
  try {
    return statSync(path, { throwIfNoEntry: false }) ?? ABSENT;
  } catch (error) {
    if (isAbsent(error)) return ABSENT;
    throw failure("read", path, error);
  }
}
