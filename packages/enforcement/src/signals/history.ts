import { digest, Refusal } from "@idumb/core";
import { type Confusion, newConfusion, recordOutcome, recordRedo } from "./confusion.js";
import { type Drift, newDrift, recordEdit } from "./drift.js";
import { labelOf, resultKey } from "./identity.js";
import { forgetStreaks, isStuck, type Loops, newLoops, recordTry } from "./loops.js";
import { forgetPolls, newPolling, type Polling, recordPoll } from "./polling.js";
import { type Recent, remember } from "./recent.js";
import { onlySleeps, type RetryKeys, retryKeysOf } from "./retries.js";
import type { CallResult, Finding, WatchedCall } from "./types.js";

const REFUSALS_THAT_END_A_TURN = 3;

/**
 * One session's calls, from one user message or compaction to the next, as plain JSON.
 * It holds digests, paths and masked labels, and never a call's output.
 */
export type CallHistory = {
  /** Each call seen, and whether it ever finished. */
  calls: Recent<boolean>;
  /** Each change that a call made to files. */
  changes: Recent<true>;
  lastChange: string;
  /** How many calls were refused as loops since the last new change. */
  refusals: number;
  loops: Loops;
  confusion: Confusion;
  drift: Drift;
  polling?: Polling;
  /** The latest result of each family of calls. */
  families?: Recent<FamilyResult>;
};

/** `streak` is the key under which the result is counted. `isVaried` says that several wordings gave it. */
type FamilyResult = { result: string; streak: string; isVaried: boolean };

export function newCallHistory(): CallHistory {
  return {
    calls: {},
    changes: {},
    lastChange: "",
    refusals: 0,
    loops: newLoops(),
    confusion: newConfusion(),
    drift: newDrift(),
  };
}

/** Records that a call is about to be judged. `key` is equal for two tries of one call. */
export function noteCall(history: CallHistory, call: WatchedCall): { key: string; isRepeat: boolean } {
  const key = retryKeysOf(call.use).family;
  const hasFinished = history.calls[key];
  remember(history.calls, key, hasFinished ?? false);

  // This happens here as well as in `noteResult`, since a poll may be sent in one batch with its sleep.
  if (call.sleeps) forgetStreaks(history.loops);

  return { key, isRepeat: hasFinished !== undefined };
}

/** Refuses a call that keeps giving the same result. It changes nothing. */
export function judgeRepetition(history: CallHistory, call: WatchedCall): Refusal | undefined {
  if (call.sleeps) return undefined;

  // A longer `tail` may show something new, so a new wording runs, unless rewording has already made no difference.
  const { wording, family } = retryKeysOf(call.use);
  const latest = history.families?.[family];
  if (!isStuck(history.loops, latest?.isVaried ? latest.streak : wording)) return undefined;

  return new Refusal(
    "LOOP_DETECTED",
    `This call (${labelOf(call)}) keeps giving the same result, and nothing has changed since.`,
    "Try another approach, or tell the user what blocks you. To wait for something, sleep between tries.",
  );
}

/** Records that a call was refused as a loop. An agent that ignores several refusals will not stop by itself. */
export function noteLoopRefusal(history: CallHistory): { shouldEndTurn: boolean } {
  history.refusals++;
  return { shouldEndTurn: history.refusals >= REFUSALS_THAT_END_A_TURN };
}

/** Records the result of a call that ran, and returns the signals that it raises. */
export function noteResult(history: CallHistory, call: WatchedCall, result: CallResult): Finding[] {
  const { change, scope, isFailure } = result;
  const keys = retryKeysOf(call.use);
  const key = keys.family;
  const isFirstTry = !history.calls[key];
  remember(history.calls, key, true);

  if (call.sleeps) forgetStreaks(history.loops);

  const outcome = { label: labelOf(call), result: resultKey(result) };
  const streak = streakOf(history, keys, outcome.result);
  const redo = change === undefined ? undefined : noteChange(history, call, streak, digest(change));
  const loop = call.sleeps ? undefined : recordTry(history.loops, { ...outcome, key: streak, isFailure });

  history.polling ??= newPolling();
  const waiting = { sleeps: call.sleeps, isIdle: onlySleeps(call.use) };
  const poll = recordPoll(history.polling, { ...outcome, ...waiting, key: streak });

  const failures = recordOutcome(history.confusion, call, result, { key, isFirstTry });
  const drift = scope && !isFailure ? recordEdit(history.drift, call.paths, scope) : undefined;

  return [redo, loop ?? poll, failures, drift].filter((finding) => finding !== undefined);
}

/** Wordings of one call are counted together for as long as they give the same result. */
function streakOf(history: CallHistory, { wording, family }: RetryKeys, result: string): string {
  history.families ??= {};
  const latest = history.families[family];
  const same = latest?.result === result ? latest : undefined;

  const streak = same?.streak ?? wording;
  remember(history.families, family, { result, streak, isVaried: same?.isVaried || streak !== wording });
  return streak;
}

function noteChange(history: CallHistory, call: WatchedCall, key: string, change: string): Finding | undefined {
  const isKnown = change in history.changes;
  const isLatest = change === history.lastChange;
  remember(history.changes, change, true);
  history.lastChange = change;

  if (isKnown) return isLatest ? undefined : recordRedo(history.confusion, call.paths);

  // A new change is progress. But a call that rewrites its own log on every try must not excuse itself.
  forgetStreaks(history.loops, key);
  if (history.polling) forgetPolls(history.polling, key);
  history.confusion = newConfusion();
  history.refusals = 0;
  return undefined;
}
