import { once } from "node:events";
import { type JsonObject, messageOf, removeMasks } from "@idumb/core";
import type { JobRequest } from "../actions/context.js";
import type { ToolCall, ToolResult } from "../calls/tool-call.js";
import type { Message, Part } from "../conversation.js";
import type { Decision } from "../entries/before-tool.js";
import { mapStrings } from "../secrets/strings.js";
import type { ModelRequest } from "./model-request.js";
import { buildRequest, typedIn } from "./requests.js";
import { play, type Reply, type ScriptedCall } from "./script.js";
import { runSubagent } from "./subagents.js";
import { DECLINED, execute, toToolUse } from "./tools.js";
import { found, Turn, type TurnOptions } from "./turn.js";
import type { OpenProject } from "./types.js";

/** The engine's verdict on a call, and what the model is given as its result. */
export type CallOutcome = Decision & { text: string };

export class FakeSession<Project extends OpenProject = OpenProject> {
  agent = "build";
  messages: Message[] = [];
  readonly requests: ModelRequest[] = [];
  /** What iDumb showed to the user alone. */
  readonly notices: string[] = [];
  /** The turn that is running. */
  turn: Turn | undefined;

  constructor(
    readonly project: Project,
    readonly id: string,
    readonly parent: string | null,
  ) {}

  /** The user sends a message, and waits for the end of the turn. */
  async say(text: string, options: TurnOptions = {}): Promise<Turn> {
    const turn = new Turn(options);
    this.agent = options.agent ?? this.agent;

    await this.hear(text);
    await this.work(turn);
    await this.project.engine.faults.settle();
    return turn;
  }

  /** The user types a slash command. Its answer is in `notices`. */
  async command(name: string, line = "", options: TurnOptions = {}): Promise<Turn> {
    const { project } = this;
    const turn = new Turn(options);
    this.agent = options.agent ?? this.agent;

    const result = await project.engine.runCommand(this.id, project.groupOf(name), line);
    if (result.kind === "answered") return turn;

    this.turn = turn;
    await this.hear(`/${name} ${line}`, "text");

    const call = { tool: "subagent", input: { agent: result.agent, prompt: result.prompt } };
    const message = this.addMessage("assistant");
    const { kind } = await this.runCall(turn, message, call, result.job);
    if (kind === "deny") turn.stopping.abort();

    await this.work(turn);
    await project.engine.faults.settle();
    return turn;
  }

  /** The model makes one call, with no request before or after it. */
  async call(tool: string, input: JsonObject = {}, options: TurnOptions = {}): Promise<CallOutcome> {
    this.agent = options.agent ?? this.agent;
    this.turn = new Turn(options);

    const outcome = await this.runCall(this.turn, this.addMessage("assistant"), { tool, input });
    this.turn = undefined;
    return outcome;
  }

  shell(command: string, options: TurnOptions = {}): Promise<CallOutcome> {
    return this.call("shell", { command }, options);
  }

  /** Compacts with a summary that says nothing. Gives iDumb's brief for the summariser. */
  async compact(otherBriefs: string[] = []): Promise<string> {
    const { engine, options } = this.project;
    const visible = this.sinceSummary();
    const vanishing = options.hidesHistory
      ? { vanishing: { since: visible.find(({ role }) => role === "summary")?.id ?? "", typed: typedIn(visible) } }
      : {};

    await engine.turns.compactionStarts(this.id);
    const brief = await engine.beforeCompaction({ session: this.id, otherBriefs, ...vanishing });
    const summary = "Some work was done.";
    const stored = options.hidesHistory ? summary : await engine.finishSummary(this.id, summary);

    this.addPart(this.addMessage("summary"), "text", stored);
    if (!this.turn) engine.turns.ended(this.id, Date.now());
    return brief ?? "";
  }

  /** The user presses Escape. */
  escape(): void {
    this.turn?.stopping.abort();
  }

  /** The user takes back their last message, and all that followed it. */
  undo(): void {
    const at = this.messages.findLastIndex(({ parts }) => parts.some(({ kind }) => kind === "typed"));
    this.dropFrom(at);
  }

  /** Gives the absolute paths of the files that were restored. */
  dropFrom(at: number): string[] {
    return this.project.snapshots.restore(this.messages.splice(at).map(({ id }) => id));
  }

  sinceSummary(): Message[] {
    const at = this.messages.findLastIndex(({ role }) => role === "summary");
    return this.messages.slice(Math.max(at, 0));
  }

  /** Throws unless the user approves. */
  askUser(question: string): void {
    const turn = found(this.turn, "Nobody is there to ask.");

    turn.questions.push(question);
    if (!turn.options.approves) throw new Error(DECLINED);
  }

  /** Stores a message from the user's side, with what the engine adds to it. */
  async hear(text: string, kind: "typed" | "text" = "typed"): Promise<void> {
    const typed = kind === "typed" ? text : "";
    const notes = await this.project.engine.userSpoke({
      session: this.id,
      agent: this.agent,
      typed,
      isAutomatic: false,
    });

    const message = this.addMessage("user");
    this.addPart(message, kind, text);
    for (const note of notes) this.addPart(message, "text", note);
  }

  /** Asks the model until it has a last word. `review` may give text with which to send that back. */
  async work(turn: Turn, review?: (answer: string) => Promise<string | undefined>): Promise<void> {
    this.turn = turn;

    while (!turn.stopping.signal.aborted) {
      const { text = "", calls, hangs, error, overflows } = await this.step(turn);
      turn.error = error;
      if (error || hangs) break;
      if (overflows) await this.compact();
      if (overflows || calls) continue;

      this.project.engine.modelReplied(this.id, text);
      const sentBack = await (review ? review(text) : this.reviewReply(turn, text));
      if (sentBack === undefined) break;
      this.addPart(this.addMessage("user"), "text", sentBack);
    }

    this.turn = undefined;
    this.project.engine.turnEnded(this.id, Date.now());
  }

  addMessage(role: Message["role"]): Message {
    const message: Message = { id: this.project.nextId("msg"), role, at: Date.now(), parts: [] };

    this.messages.push(message);
    return message;
  }

  addPart(message: Message, kind: "typed" | "text", text: string): Part {
    const part: Part = { id: this.project.nextId("prt"), kind, text };

    message.parts.push(part);
    return part;
  }

  /** The newest message of the top-level session. Undoing it undoes its subagents' work too. */
  topMessage(): string {
    return this.parent ? this.project.sessionOf(this.parent).topMessage() : (this.messages.at(-1)?.id ?? "");
  }

  /** Gives the text with which the engine sends a top-level session's last word back. */
  private async reviewReply(turn: Turn, text: string): Promise<string | undefined> {
    const { engine } = this.project;
    const { signal } = turn.stopping;

    // A real host ends the turn at Escape, and does not wait for the review.
    const endTurn = (): void => engine.turnEnded(this.id, Date.now());
    signal.addEventListener("abort", endTurn);
    const verdict = await engine.turnEnding({ session: this.id, text, timing: "final" });
    signal.removeEventListener("abort", endTurn);

    if (verdict.kind === "fails") turn.error = verdict.message;
    return verdict.kind === "sendBack" ? verdict.text : undefined;
  }

  /** One request, the model's reply, and the calls in that reply. */
  private async step(turn: Turn): Promise<Reply> {
    const { project } = this;
    const { signal } = turn.stopping;

    await project.engine.turns.requestStarts(this.id);
    if (signal.aborted) return { hangs: true };

    const request = await buildRequest(this);
    for (const { requests } of [turn, this, project]) requests.push(request);

    project.engine.turns.requestSent(this.id);
    const reply = await play(turn.options.replies ?? [], request, turn.requests.length - 1);
    project.engine.turns.modelWrote(this.id, "text", reply.text ?? "");

    const message = this.addMessage("assistant");
    if (reply.text) this.addPart(message, "text", project.engine.cleanText(reply.text));
    if (reply.hangs && !signal.aborted) await once(signal, "abort");

    const calls = reply.calls ?? [];
    await project.snapshots.recording(this.topMessage(), () =>
      Promise.all(calls.map((call) => this.runCall(turn, message, call))),
    );
    return reply;
  }

  private async runCall(turn: Turn, message: Message, scripted: ScriptedCall, job?: JobRequest): Promise<CallOutcome> {
    const { project } = this;
    const use = toToolUse(scripted, project.root);

    // This text stays if the host dies during the call.
    const part: Part = { id: project.nextId("prt"), kind: "result", text: "No result.", use, isFailure: true };
    message.parts.push(part);
    turn.parts.push(part.id);

    const canAsk = !turn.options.isUnattended;
    const call: ToolCall = { session: this.id, id: part.id, part: part.id, agent: this.agent, use, job, canAsk };
    const decision = await project.engine.beforeTool(call);
    if (decision.kind === "deny") {
      part.text = [decision.refusal.message, ...(decision.notes ?? [])].join("\n\n");
      return { ...decision, text: part.text };
    }

    const raw = await this.carryOut(turn, call, decision).catch(
      (error: unknown): ToolResult => ({ text: messageOf(error), isFailure: true }),
    );
    const { data: result, note } = await project.engine.masking.maskResult(call, raw);
    const notes = [...(note ? [note] : []), ...(await project.engine.afterTool(call, result))];

    part.text = [result.text, ...notes].join("\n\n");
    part.isFailure = result.isFailure;
    return { ...decision, text: part.text };
  }

  private async askAbout(turn: Turn, call: ToolCall, question: string): Promise<void> {
    const { engine } = this.project;

    if (!turn.options.approves) await engine.userDeclined(call);
    this.askUser(question);

    const refusal = await engine.userAgreed(call);
    if (refusal) throw refusal;
  }

  private async carryOut(turn: Turn, call: ToolCall, decision: Decision): Promise<ToolResult> {
    if (decision.kind === "ask") await this.askAbout(turn, call, decision.refusal.reason);
    if (call.use.kind === "delegate") return runSubagent(this, turn, call, decision.routedTo ?? call.use.agent);

    const input = mapStrings(call.use.input, (text) => removeMasks(text, decision.realValues ?? {}));
    return execute(this, { ...call.use, input }, turn.stopping.signal);
  }
}
