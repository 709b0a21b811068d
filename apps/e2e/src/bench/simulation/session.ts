import { writeFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { callAt, moduleText, PROMPT, type WorkCall } from "../workload.js";
import { MODEL, type SimulatedHost } from "./host.js";
import { RULE } from "./job.js";

const BASE_PROMPT = "You are opencode, an interactive CLI tool.\n".repeat(230);
const LIMIT = { context: 200_000, output: 8000 };
const TOKENS = { input: 20_000, output: 50, total: 20_050, cache: { read: 0, write: 0 } };
const MESSAGES_PER_TURN = 20;

let ids = 0;
const nextId = (prefix: string): string => `${prefix}_${String(++ids).padStart(26, "0")}`;

/** Sends the hooks and events that OpenCode sends for a session, in its order. */
export class SimulatedSession {
  private readonly sessionID = nextId("ses");
  private readonly messages: string[] = [];
  private question = "";
  private calls = 0;

  constructor(
    private readonly host: SimulatedHost,
    private readonly root: string,
  ) {}

  async open(history: number): Promise<void> {
    this.host.stored.set(this.sessionID, this.messages);
    await this.emit("session.created", { info: { id: this.sessionID } });
    for (let at = 0; at < history; at++) {
      if (at % MESSAGES_PER_TURN === 0) this.store(this.userMessage(`${PROMPT} This is batch ${at}.`));
      else {
        const [info, work] = [this.answerInfo(), callAt(this.root, this.calls++)];
        const state = { status: "completed", input: work.args, ...this.resultOf(work) };
        const part = this.part(info.id, { type: "tool", tool: work.tool, callID: nextId("call"), state });
        this.store({ info: finished(info), parts: [part] });
      }
    }
    const { info, parts } = this.userMessage(PROMPT);
    await this.host.trigger("chat.message", { sessionID: this.sessionID }, { message: info, parts });
    this.store({ info, parts });
    await this.emit("message.updated", { info });
    for (const part of parts) await this.emit("message.part.updated", { part });
  }

  /** One model request and the tool call that answers it. Resolves to the tool's name; rejects on a refusal. */
  async step(work: WorkCall = callAt(this.root, this.calls++)): Promise<string> {
    const { tool, args } = work;
    const info = this.answerInfo();
    const input = { tool, sessionID: this.sessionID, callID: nextId("call") };
    const blank = this.part(info.id, { type: "tool", tool, callID: input.callID });
    const update = (part: object): Promise<void> => this.emit("message.part.updated", { part });
    const running = { ...blank, state: { status: "running", input: args, time: { start: Date.now() } } };
    const [start, finish] = [this.part(info.id, { type: "step-start" }), this.part(info.id, { type: "step-finish" })];

    await this.request(info);
    await update(start);
    await update({ ...blank, state: { status: "pending", input: {} } });
    await this.host.trigger("tool.execute.before", input, { args });
    await update(running);
    if (tool === "edit" && args.filePath) {
      writeFileSync(args.filePath, moduleText(ids, this.calls));
      await this.emit("file.edited", { file: args.filePath });
      await this.emit("file.watcher.updated", { file: args.filePath, event: "change" });
    }
    for (let progress = { read: 0, edit: 1, bash: 2 }[tool]; progress > 0; progress--) await update(running);
    await nextTurn();
    const result = this.resultOf(work);
    await this.host.trigger("tool.execute.after", { ...input, args }, result);
    const completed = { ...blank, state: { status: "completed", input: args, ...result } };
    await update(completed);
    await update(finish);
    await this.emit("message.updated", { info: { ...info, finish: "tool-calls", tokens: TOKENS } });
    await this.emit("message.updated", { info: finished(info) });
    this.store({ info: finished(info), parts: [start, completed, finish] });
    return tool;
  }

  /** The session goes idle and is never deleted, as most are. */
  async close(): Promise<void> {
    await this.emit("session.status", { status: { type: "idle" } });
    await this.emit("session.idle", {});
    this.host.stored.delete(this.sessionID);
  }

  private async request(info: object): Promise<void> {
    const { host, sessionID } = this;
    const system = [BASE_PROMPT];
    await this.emit("session.status", { status: { type: "busy" } });
    await this.emit("message.updated", { info });
    for (const toolID of host.tools) await host.trigger("tool.definition", { toolID }, {});
    await host.trigger("experimental.chat.messages.transform", {}, { messages: host.messagesOf(sessionID) });
    await this.emit("session.status", { status: { type: "busy" } });
    await host.trigger("experimental.chat.system.transform", { sessionID, model: { limit: LIMIT } }, { system });
    await host.trigger("chat.params", { sessionID, agent: "build" }, { options: {} });
    await this.emit("session.updated", { info: { id: sessionID } });
    await this.emit("session.diff", { diff: [] });
    if (!system[0]?.includes(RULE.content)) throw new Error("The anchors are missing from the system prompt.");
  }

  private emit(type: string, properties: object): Promise<void> {
    return this.host.trigger("event", { event: { type, properties: { sessionID: this.sessionID, ...properties } } });
  }

  private store(message: object): void {
    this.messages.push(JSON.stringify(message));
  }

  private part(messageID: string, fields: object): object {
    return { id: nextId("prt"), sessionID: this.sessionID, messageID, ...fields };
  }

  private userMessage(text: string): { info: object; parts: object[] } {
    const info = this.info({ role: "user", model: MODEL });
    this.question = info.id;
    return { info, parts: [this.part(info.id, { type: "text", text })] };
  }

  private answerInfo(): { id: string } {
    return this.info({ role: "assistant", parentID: this.question, ...MODEL });
  }

  private info(fields: object): { id: string } {
    const common = { id: nextId("msg"), sessionID: this.sessionID, agent: "build", time: { created: Date.now() } };
    return { ...common, ...fields };
  }

  private resultOf({ tool }: WorkCall): object {
    const text = moduleText(this.calls);
    const output = { read: text, edit: "Edit applied successfully.", bash: text.slice(0, 250) }[tool];
    const time = { start: Date.now(), end: Date.now() };
    return { title: tool, output, metadata: tool === "bash" ? { exit: 0 } : {}, time };
  }
}

function finished(info: object): object {
  return { ...info, finish: "tool-calls", tokens: TOKENS, time: { created: Date.now(), completed: Date.now() } };
}
