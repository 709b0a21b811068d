import { POLLING_ADVICE } from "./notes.js";
import { type Recent, remember } from "./recent.js";
import type { Finding } from "./types.js";

const NOTED_EVERY = 30;
/** With fewer waits between its tries, a call is a habit, such as `git status`, and no poll. */
const MIN_WAITS = 5;
/** Calls that do nothing but sleep share this key. */
const IDLE = "idle";

/** How often a call gave one result, and the value of `Polling.waits` at the first of those tries. */
type Poll = { result: string; count: number; waits: number };
type Try = { key: string; label: string; result: string; sleeps: boolean; isIdle: boolean };

/** Counts identical results across sleeps, which start the count of a loop again. */
export type Polling = {
  polls: Recent<Poll>;
  /** How many calls slept. */
  waits: number;
  /** The value of `waits` at the last note. */
  notedAt?: number;
};

export function newPolling(): Polling {
  return { polls: {}, waits: 0 };
}

/** Forgets every count but that of the call whose key is `spared`. */
export function forgetPolls(polling: Polling, spared = ""): void {
  const kept = polling.polls[spared];
  polling.polls = kept ? { [spared]: kept } : {};
}

export function recordPoll(polling: Polling, attempt: Try): Finding | undefined {
  const { label, result, sleeps, isIdle } = attempt;
  const key = isIdle ? IDLE : attempt.key;

  if (sleeps) polling.waits++;
  // A sleep between other calls always gives the same result, which says nothing of theirs.
  if (!isIdle) delete polling.polls[IDLE];

  // When one of the things that the agent watches has moved, the wait is getting somewhere.
  const last = polling.polls[key];
  if (last && last.result !== result) forgetPolls(polling);

  const poll = polling.polls[key] ?? { result, count: 0, waits: polling.waits };
  poll.count++;
  remember(polling.polls, key, poll);
  if (poll.count % NOTED_EVERY !== 0 || polling.waits - poll.waits < MIN_WAITS) return undefined;

  // The other calls of the same round reach their count at about the same time.
  if (polling.notedAt !== undefined && polling.waits - polling.notedAt < MIN_WAITS) return undefined;
  polling.notedAt = polling.waits;

  const evidence = `Same result ${poll.count} times while waiting: ${label}`;
  return { type: "loop", severity: 90, evidence, advice: POLLING_ADVICE };
}
