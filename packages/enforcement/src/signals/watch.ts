import { Refusal } from "@idumb/core";
import { Confusion } from "./confusion.js";
import { Drift } from "./drift.js";
import { callKey, keyOf, labelOf, resultKey, subjectOf } from "./identity.js";
import { Loops } from "./loops.js";
import { Recent } from "./recent.js";
import type { CallResult, Finding, SeenCall } from "./types.js";

const HOPELESS_AT = 3;

/** Watches one session's calls, from one user message or compaction to the next. */
export class CallWatch {
  /** Each call seen, and whether it ever finished. */
  private readonly calls = new Recent<boolean>();
  private readonly keys = new WeakMap<SeenCall, string>();
  private readonly changes = new Recent<true>();
  private readonly loops = new Loops();
  private readonly confusion = new Confusion();
  private readonly drift = new Drift();
  private lastChange = "";
  private refusals = 0;

  /** `key` is equal for two tries of one call. */
  before(call: SeenCall): { key: string; isRepeat: boolean; refusal?: Refusal; isHopeless: boolean } {
    const key = callKey(call);
    this.keys.set(call, key);
    const isRepeat = this.calls.has(key);
    this.calls.set(key, this.calls.get(key) ?? false);
    // Here as well as in `after`, since a poll may be sent in one batch with its sleep.
    if (call.sleeps) this.loops.reset();
    if (!this.loops.isStuck(key)) return { key, isRepeat, isHopeless: false };
    const refusal = new Refusal(
      "LOOP_DETECTED",
      `This call (${labelOf(subjectOf(call))}) keeps giving the same result, and nothing has changed since.`,
      "Try another approach, or tell the user what blocks you. To wait for something, sleep between tries.",
    );
    return { key, isRepeat, refusal, isHopeless: ++this.refusals >= HOPELESS_AT };
  }

  /** Not for a call that `before` refused. */
  after(call: SeenCall, result: CallResult): Finding[] {
    const key = this.keys.get(call) ?? callKey(call);
    const subject = subjectOf(call);
    const isFirstTry = !this.calls.get(key);
    this.calls.set(key, true);
    if (call.sleeps) this.loops.reset();
    const { change, scope, isFailure } = result;
    return [
      change === undefined ? undefined : this.changed(call, key, keyOf(change)),
      call.sleeps ? undefined : this.loops.record({ key, subject, result: resultKey(result), isFailure }),
      this.confusion.record(call, result, key, subject, isFirstTry),
      scope && !isFailure ? this.drift.record(call.paths, scope) : undefined,
    ].filter((finding) => finding !== undefined);
  }

  private changed(call: SeenCall, key: string, change: string): Finding | undefined {
    const [isKnown, isLatest] = [this.changes.has(change), change === this.lastChange];
    this.changes.set(change, true);
    this.lastChange = change;
    if (isKnown) return isLatest ? undefined : this.confusion.redo(call.paths);
    // A call that rewrites its own log on every try must not excuse itself.
    this.loops.reset(key);
    this.confusion.progress();
    this.refusals = 0;
    return undefined;
  }
}
