import { withoutEchoes } from "@idumb/anchors";
import { type Refusal, Workspace } from "@idumb/core";
import { Budgets } from "./budgets/budgets.js";
import type { ToolCall, ToolResult } from "./calls/tool-call.js";
import { filesUndone } from "./checkpoints/undo.js";
import type { Group } from "./commands/spec.js";
import { Deadlines } from "./delegation/deadlines.js";
import { Delegations } from "./delegation/index.js";
import { orphanRuns } from "./delegation/recovery.js";
import { afterTool } from "./entries/after-tool.js";
import { beforeRequest, recoverOnce } from "./entries/before-request.js";
import { beforeTool, type Decision } from "./entries/before-tool.js";
import { beforeCompaction, type Compacting, finishSummary } from "./entries/compaction.js";
import { type CommandResult, runCommand } from "./entries/run-command.js";
import { runTool, type ToolCaller } from "./entries/run-tool.js";
import { exportAll, sessionCreated, turnEnded } from "./entries/session-life.js";
import { userAgreed, userDeclined } from "./entries/user-answered.js";
import { type UserMessage, userSpoke } from "./entries/user-spoke.js";
import { Faults } from "./faults.js";
import type { Host } from "./host.js";
import { type Memory, newMemory } from "./memory.js";
import { openProject } from "./project.js";
import { recall } from "./prompt/pruning.js";
import type { Request, RequestChanges } from "./prompt/request.js";
import { giveLastReceipts } from "./receipts/turn.js";
import { Turns } from "./runaways/turns.js";
import type { Runtime } from "./runtime.js";
import { Masking } from "./secrets/masking.js";
import type { CallRef } from "./session-state.js";
import { checkReply } from "./styles/compliance.js";
import { Toasts } from "./toasts.js";
import type { Tool } from "./tools/tool.js";
import { type EndingReply, turnEnding } from "./verify/review.js";
import { type ReplyVerdict, refundRound } from "./verify/state.js";

export interface EngineOptions {
  host: Host;
  /** The project's root. */
  root: string;
  /** The folder in which the host works. */
  directory: string;
  /** Another engine's memory of the same project, to go on from. */
  memory?: Memory;
}

/**
 * iDumb for one open folder. An adapter tells it what happened, and carries out what it returns. Each entry is
 * described at the function that it calls, most of them under `entries/`. Making an engine reads no file, so it
 * cannot hold up the host's start.
 */
export class Engine {
  readonly workspace: Workspace;
  /** Adapters report their own faults here too. */
  readonly faults: Faults;
  readonly delegations: Delegations;
  readonly turns: Turns;
  readonly budgets: Budgets;
  readonly masking: Masking;
  private readonly runtime: Runtime;
  private readonly deadlines: Deadlines;

  constructor({ host: givenHost, root, directory, memory = newMemory(root) }: EngineOptions) {
    const toasts = new Toasts(givenHost);
    const { host } = toasts;

    this.workspace = new Workspace(root, { onProblem: (problem) => this.faults.warn(problem) });
    this.faults = new Faults(this.workspace.log, host, (text) => this.workspace.secrets.maskRecord(text));
    this.runtime = { ...openProject(this.workspace), directory, host, memory, toasts, faults: this.faults };
    this.delegations = new Delegations(this.runtime);
    this.masking = new Masking(this.runtime);

    this.deadlines = new Deadlines(this.runtime);
    this.turns = new Turns(this.runtime, () => this.deadlines.watch());
    this.deadlines.watch();

    this.budgets = new Budgets(this.runtime);
    this.budgets.watch();
  }

  sessionCreated(session: string, parent: string | null): void {
    sessionCreated(this.runtime, session, parent);
  }

  sessionDeleted(session: string): void {
    this.runtime.memory.sessions.delete(session);
    this.runtime.memory.turns.delete(session);
  }

  sessionResumed(session: string): Promise<void> {
    return recoverOnce(this.runtime, session);
  }

  async userSpoke(message: UserMessage): Promise<string[]> {
    if (!message.isAutomatic) this.turns.userSpoke(message.session);
    const notes = await userSpoke(this.runtime, message);

    this.budgets.watch();
    return notes;
  }

  runCommand(session: string, group: Group, line: string): Promise<CommandResult> {
    return runCommand(this.runtime, session, group, line);
  }

  beforeRequest(request: Request): Promise<RequestChanges> {
    return beforeRequest(this.runtime, request);
  }

  async beforeTool(call: ToolCall): Promise<Decision> {
    const decision = await this.turns.duringOwnWork(call.session, () => beforeTool(this.runtime, call));

    if (decision.kind !== "deny") this.turns.callAllowed(call);
    this.deadlines.watch();
    this.budgets.watch();
    return decision;
  }

  userAgreed(call: CallRef): Promise<Refusal | undefined> {
    return userAgreed(this.runtime, call);
  }

  userDeclined(call: CallRef): Promise<void> {
    return userDeclined(this.runtime, call);
  }

  runTool(tool: Tool, input: unknown, caller: ToolCaller): Promise<{ text: string; isError: boolean }> {
    return runTool(this.runtime, tool, input, caller);
  }

  /** The whole of an output that was pruned. */
  recall(session: string, part: string): Promise<string> {
    return recall(this.runtime, session, part);
  }

  afterTool(call: CallRef, result: ToolResult): Promise<string[]> {
    return this.turns.duringOwnWork(call.session, () => afterTool(this.runtime, call, result));
  }

  /** The model's text as it is to be stored: without the markers of iDumb's that it copied. */
  cleanText(text: string): string {
    return withoutEchoes(text);
  }

  /** The model ended its turn with this reply. The turn does not wait for what follows from it. */
  modelReplied(session: string, reply: string): void {
    this.faults.inBackground("style compliance", () => checkReply(this.runtime, session, reply));
  }

  turnEnding(reply: EndingReply): Promise<ReplyVerdict> {
    return this.turns.duringOwnWork(reply.session, () => turnEnding(this.runtime, reply));
  }

  /** A tool call has followed the text that was sent back, in the same message. */
  replyWentOn(session: string): void {
    refundRound(this.runtime.memory.sessions.get(session).review);
  }

  turnEnded(session: string, at: number): void {
    this.turns.ended(session, at);
    turnEnded(this.runtime, session, at);
  }

  /** The host's own undo or redo has put back the files at these absolute paths, or all. */
  filesUndone(paths: readonly string[] | "all"): Promise<void> {
    return filesUndone(this.runtime, paths);
  }

  beforeCompaction(compacting: Compacting): Promise<string | undefined> {
    return beforeCompaction(this.runtime, compacting);
  }

  finishSummary(session: string, summary: string): Promise<string> {
    return finishSummary(this.runtime, session, summary);
  }

  /** Finishes its writing. Running delegations stay in the memory, for the engine that is handed it next. */
  async suspend(): Promise<void> {
    this.deadlines.stop();
    this.budgets.stop();
    await exportAll(this.runtime);
    await this.faults.settle();
    this.runtime.toasts.stop();
  }

  /** As `suspend`, but no engine follows, so running delegations are recorded as interrupted. */
  async close(): Promise<void> {
    for (const { stopping } of this.runtime.memory.reviews.values()) stopping.abort();
    await this.faults.attempt("delegation", () => orphanRuns(this.runtime));
    await giveLastReceipts(this.runtime);
    await this.suspend();
  }
}
