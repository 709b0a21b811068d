import { listOf } from "./identity.js";
import { type Recent, remember } from "./recent.js";
import type { Finding } from "./types.js";

const NOTED_AT = 3;
const REFUSED_AT = 5;
/** The other members of the longest cycle. */
const MAX_BETWEEN = 4;

/** How often a call gave the same result, with the two counters of `Loops` as they stood at its last try. */
type Streak = { result: string; count: number; tries: number; newResults: number };
type Try = { key: string; label: string; result: string; isFailure: boolean };

/** Counts identical results for each call. Learning something new between tries is work, and holds the count back. */
export type Loops = {
  streaks: Recent<Streak>;
  /** The labels of the last few calls. */
  labels: string[];
  /** How many results were recorded. */
  tries: number;
  /** How many of them differed from that call's result before. */
  newResults: number;
  /** The value of `tries` when a loop was last seen. */
  loopedAt: number;
};

export function newLoops(): Loops {
  return { streaks: {}, labels: [], tries: 0, newResults: 0, loopedAt: 0 };
}

export function isStuck(loops: Loops, key: string): boolean {
  const streak = loops.streaks[key];
  if (!streak) return false;

  return streak.count >= REFUSED_AT - 1 && loops.newResults - streak.newResults <= MAX_BETWEEN;
}

/** Forgets every count but that of the call whose key is `spared`. */
export function forgetStreaks(loops: Loops, spared = ""): void {
  const kept = loops.streaks[spared];
  loops.streaks = kept ? { [spared]: kept } : {};
}

export function recordTry(loops: Loops, { key, label, result, isFailure }: Try): Finding | undefined {
  const last = loops.streaks[key];
  const same = last?.result === result ? last : undefined;
  const count = same ? countAfter(loops, same, isFailure) : 1;

  loops.tries++;
  if (!same) loops.newResults++;
  remember(loops.streaks, key, { result, count, tries: loops.tries, newResults: loops.newResults });
  loops.labels = [...loops.labels.slice(-MAX_BETWEEN), label];
  if (!same || count < NOTED_AT) return undefined;

  // Another member of this cycle may have been reported since this call's last try.
  const isReported = loops.loopedAt >= same.tries || count > NOTED_AT;
  loops.loopedAt = loops.tries;
  if (isReported) return undefined;

  const members = loops.labels.slice(same.tries - loops.tries);
  return { type: "loop", severity: 90, evidence: `Same result ${NOTED_AT} times: ${listOf(members)}` };
}

function countAfter(loops: Loops, { count, tries, newResults }: Streak, isFailure: boolean): number {
  const learned = loops.newResults - newResults;
  if (count >= NOTED_AT) return learned > MAX_BETWEEN ? 1 : count + 1;
  if (loops.tries - tries > MAX_BETWEEN) return 1;

  // A cycle's first lap is all new, so only the third try must follow nothing new, or one glance after a failure.
  return count === 1 || learned <= Number(isFailure) ? count + 1 : count;
}
