import type { Delegation } from "@idumb/core";
import { noteQuestion } from "../runaways/silence.js";
import type { Runtime } from "../runtime.js";
import type { CallRef } from "../session-state.js";
import { linkChild } from "./begin.js";
import { type Ending, endRun, STOPPED_BY_USER, stopRun } from "./ending.js";
import { registryOf } from "./records.js";
import { reviewAnswer } from "./review.js";
import { type Run, runOfCall, runOfChild } from "./run.js";

/** How an adapter tells the engine what became of a delegation. It stays usable after the delegation has ended. */
export class DelegationHandle {
  constructor(
    private readonly runtime: Runtime,
    private readonly run: Run,
  ) {}

  get record(): Readonly<Delegation> {
    return this.run.record;
  }

  get isBackground(): boolean {
    return this.run.isBackground;
  }

  /** iDumb or the user has stopped it. */
  get isStopped(): boolean {
    return this.run.stopped !== undefined;
  }

  /** Its latest answer has been through `review`, and stands. */
  get isReviewed(): boolean {
    return this.run.outcome !== undefined;
  }

  /** `part` is the part of the caller's conversation that holds the call. */
  childStarted(child: string, part?: string): void {
    linkChild(this.runtime, this.run, child, part);
  }

  /** The call has returned, and the result will come in a message of its own. */
  wentToBackground(): void {
    this.run.isBackground = true;
    this.run.record.partId = undefined;
  }

  /** The child waits for the user, which does not count against its time. `wish` completes "it needs …". */
  childAsked(question: string, wish: string): void {
    if (this.run.waits.includes(question)) return;

    noteQuestion(this.run, question, true);
    this.runtime.host.notify(`${this.run.record.target} is waiting for you: it needs ${wish}.`, "info");
  }

  userAnswered(question: string): void {
    noteQuestion(this.run, question, false);
  }

  /** Checks the child's answer. Gives the text to send back to the child, or nothing when it is time to `end`. */
  review(answer: string): Promise<string | undefined> {
    return this.runtime.faults.attempt("delegation", () => reviewAnswer(this.runtime, this.run, answer));
  }

  /** Gives the result for the caller. It is undefined only if the delegation has ended, and none was kept. */
  async end(ending: Ending = {}): Promise<string | undefined> {
    return this.isOpen() ? endRun(this.runtime, this.run, ending) : this.run.record.lateResult;
  }

  /** The user stopped it, or its caller. */
  stop(): void {
    if (this.isOpen()) stopRun(this.runtime, this.run, STOPPED_BY_USER);
  }

  private isOpen(): boolean {
    return this.runtime.memory.runs.includes(this.run);
  }
}

/** Finds the delegations that are running, and the results of those that have ended. */
export class Delegations {
  constructor(private readonly runtime: Runtime) {}

  ofCall(call: CallRef): DelegationHandle | undefined {
    const run = runOfCall(this.runtime.memory.runs, call);
    return run && new DelegationHandle(this.runtime, run);
  }

  ofChild(child: string): DelegationHandle | undefined {
    const run = runOfChild(this.runtime.memory.runs, child);
    return run && new DelegationHandle(this.runtime, run);
  }

  /** The results that iDumb keeps for a session, by the part of its conversation in which each is to stand. */
  async storedResults(session: string): Promise<Map<string, string>> {
    const records = await (await registryOf(this.runtime, session)).list();
    const own = records.filter((record) => record.session === session);

    return new Map(own.flatMap(({ partId, lateResult }) => (partId && lateResult ? [[partId, lateResult]] : [])));
  }

  /** Gives the oldest result of a background child that has no part yet to this part. False if there is none. */
  async placeResult(session: string, child: string, part: string): Promise<boolean> {
    const registry = await registryOf(this.runtime, session);
    const unplaced = (await registry.list()).find(
      (record) => record.session === session && record.childSession === child && record.lateResult && !record.partId,
    );

    if (unplaced) await registry.save({ ...unplaced, partId: part });
    return unplaced !== undefined;
  }
}
