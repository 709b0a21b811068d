import { type Code, excerpt } from "@idumb/core";
import {
  addPiece,
  countCompaction,
  countEdit,
  countRequest,
  isCompactionLoop,
  MAX_COMPACTIONS_IN_A_ROW,
  newCompactionStreak,
  newStreamedText,
} from "@idumb/enforcement";
import type { ToolCall } from "../calls/tool-call.js";
import { runOfChild } from "../delegation/run.js";
import type { Runtime } from "../runtime.js";
import { endTurn } from "./end-turn.js";
import { type LifeSigns, noteArguments, noteQuestion, noteRetry } from "./silence.js";
import { newTurnWatch, type TurnWatch } from "./watch.js";

/** How an adapter tells the engine what a session's model is doing, so that a turn that runs away is ended. */
export class Turns {
  constructor(
    private readonly runtime: Runtime,
    private readonly startClock: () => void,
  ) {}

  /** An agent's request is being made. A title's or a summary's is not one. */
  async requestStarts(session: string): Promise<void> {
    const watch = await this.beforeModel(session);
    countRequest(watch.compactions);
  }

  async compactionStarts(session: string): Promise<void> {
    const watch = await this.beforeModel(session, true);
    countCompaction(watch.compactions);
  }

  /** The host has prepared the request or the compaction, which can take long. From now on the model is awaited. */
  requestSent(session: string): void {
    const watch = this.watchOf(session);
    if (watch) watch.isPreparing = false;
  }

  /** The user asked for a compaction. This may be told before or after it starts. */
  userCompacts(session: string): void {
    const watch = this.watchOf(session);
    if (watch) watch.isUsersCompaction = true;
  }

  /** The model sent something, so it is not silent. */
  modelSpoke(session: string): void {
    for (const signs of this.signsOf(session)) signs.hasSpoken = true;
  }

  /** The model sent a piece of a reply, of its reasoning or of a summary. `part` names the text that it belongs to. */
  modelWrote(session: string, part: string, piece: string): void {
    this.modelSpoke(session);

    const watch = this.watchOf(session);
    if (!watch || watch.hasRunAway) return;

    watch.texts[part] ??= newStreamedText();
    const repetition = addPiece(watch.texts[part], piece);
    if (!repetition) return;

    const words = JSON.stringify(excerpt(this.runtime.workspace.secrets.maskRecord(repetition.words), 60));
    const problem = `The model wrote ${words} ${repetition.times} times in a row`;
    const next = "Ask in other words, or try another model.";
    this.runtime.faults.inBackground("loops", () => this.endLoop(session, watch, "LOOP_DETECTED", problem, next));
  }

  /** For a host that tells when a call's arguments begin and end, and nothing between. */
  argumentsStreaming(session: string, call: string, isStreaming: boolean): void {
    for (const signs of this.signsOf(session)) noteArguments(signs, call, isStreaming);
  }

  /** The provider failed, and the host tries again at this time (epoch ms). */
  providerRetries(session: string, at: number): void {
    for (const signs of this.signsOf(session)) noteRetry(signs, at);
  }

  /** The host opened or closed a question to the user. */
  userAsked(session: string, question: string, isOpen: boolean): void {
    const watch = this.watchOf(session);
    if (watch) noteQuestion(watch, question, isOpen);
  }

  /** Runs work of iDumb's own that the turn waits for, such as a check. The model is not silent meanwhile. */
  async duringOwnWork<T>(session: string, work: () => Promise<T>): Promise<T> {
    const watch = this.watchOf(session);
    if (!watch) return work();

    watch.ownWork++;
    try {
      return await work();
    } finally {
      watch.ownWork--;
    }
  }

  callAllowed({ session, use }: ToolCall): void {
    const watch = this.watchOf(session);
    if (watch && use.kind === "write") countEdit(watch.compactions, use.input);
  }

  /** The turn ended at the time `at`. The next one may have begun since. */
  ended(session: string, at: number): void {
    const watch = this.watchOf(session);
    if (watch && watch.requestedAt <= at) this.runtime.memory.turns.delete(session);
  }

  /** A message can join a turn that is running, and gives it a fresh start. */
  userSpoke(session: string): void {
    const watch = this.watchOf(session);
    if (watch) Object.assign(watch, { compactions: newCompactionStreak(), hasRunAway: false });
  }

  private async beforeModel(session: string, isForSummary = false): Promise<TurnWatch> {
    const now = Date.now();
    const watch = this.watchOf(session) ?? newTurnWatch(now);

    Object.assign(watch, { requestedAt: now, isPreparing: true, unfinishedCalls: [], waits: [], texts: {} });
    this.runtime.memory.turns.set(session, watch);
    this.startClock();

    if (watch.isUsersCompaction) watch.compactions.length = 0;
    if (!isForSummary) watch.isUsersCompaction = false;
    if (!isCompactionLoop(watch.compactions)) return watch;

    const problem = `The context was compacted ${MAX_COMPACTIONS_IN_A_ROW} times in a row and stayed full`;
    const next = "Start a new session, load fewer tools and instructions, or use a model with a larger context.";
    await this.runtime.faults.attempt("compaction", () => this.endLoop(session, watch, "STALLED", problem, next));
    return watch;
  }

  private async endLoop(session: string, watch: TurnWatch, code: Code, problem: string, next: string): Promise<void> {
    if (watch.hasRunAway || !this.runtime.workspace.settings.turn.stopLoops) return;

    watch.hasRunAway = true;
    await endTurn(this.runtime, session, code, `${problem}, so iDumb ended the turn (turn.stopLoops). ${next}`);
  }

  private watchOf(session: string): TurnWatch | undefined {
    return this.runtime.memory.turns.get(session);
  }

  private signsOf(session: string): LifeSigns[] {
    const all = [this.watchOf(session), runOfChild(this.runtime.memory.runs, session)];
    return all.filter((signs) => signs !== undefined);
  }
}
