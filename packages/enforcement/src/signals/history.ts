import { digest, Refusal } from "@idumb/core";
import { type Confusion, newConfusion, recordOutcome, recordRedo } from "./confusion.js";
import { type Drift, newDrift, recordEdit } from "./drift.js";
import { callKey, labelOf, resultKey } from "./identity.js";
import { forgetStreaks, isStuck, type Loops, newLoops, recordTry } from "./loops.js";
import { type Recent, remember } from "./recent.js";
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
};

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
  const key = callKey(call.use);
  const hasFinished = history.calls[key];
  remember(history.calls, key, hasFinished ?? false);

  // This happens here as well as in `noteResult`, since a poll may be sent in one batch with its sleep.
  if (call.sleeps) forgetStreaks(history.loops);

  return { key, isRepeat: hasFinished !== undefined };
}

/** Refuses a call that keeps giving the same result. It changes nothing. */
export function judgeRepetition(history: CallHistory, call: WatchedCall): Refusal | undefined {
  if (call.sleeps || !isStuck(history.loops, callKey(call.use))) return undefined;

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
  const key = callKey(call.use);
  const isFirstTry = !history.calls[key];
  remember(history.calls, key, true);

  if (call.sleeps) forgetStreaks(history.loops);

  const redo = change === undefined ? undefined : noteChange(history, call, key, digest(change));
  const attempt = { key, label: labelOf(call), result: resultKey(result), isFailure };
  const loop = call.sleeps ? undefined : recordTry(history.loops, attempt);
  const failures = recordOutcome(history.confusion, call, result, { key, isFirstTry });
  const drift = scope && !isFailure ? recordEdit(history.drift, call.paths, scope) : undefined;

  return [redo, loop, failures, drift].filter((finding) => finding !== undefined);
}

function noteChange(history: CallHistory, call: WatchedCall, key: string, change: string): Finding | undefined {
  const isKnown = change in history.changes;
  const isLatest = change === history.lastChange;
  remember(history.changes, change, true);
  history.lastChange = change;

  if (isKnown) return isLatest ? undefined : recordRedo(history.confusion, call.paths);

  // A new change is progress. But a call that rewrites its own log on every try must not excuse itself.
  forgetStreaks(history.loops, key);
  history.confusion = newConfusion();
  history.refusals = 0;
  return undefined;
}
