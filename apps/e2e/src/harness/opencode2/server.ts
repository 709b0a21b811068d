import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type {
  EventListener,
  MessageOptions,
  PermissionAnswer,
  PermissionRequest,
  Server,
  SessionAddress,
  StoredMessage,
  TurnError,
} from "../driver.js";
import { isInside } from "../files.js";
import { PROVIDER } from "../home.js";
import { fetchJson, messageOfHttpError, serve, subscribe } from "../http.js";
import { killProgram, type Started } from "../processes.js";
import { until } from "../until.js";
import { PASSWORD } from "./home.js";
import { type InboxItem, type Location, type MessageRecord, type Page, textOf, type WireEvent } from "./wire.js";

const manifest = createRequire(import.meta.url).resolve("@opencode/cli/package.json");
export const BINARY = join(dirname(manifest), "bin/opencode.exe");

const HEADERS = { authorization: `Basic ${btoa(`opencode:${PASSWORD}`)}` };
const PAGE_SIZE = 200;
const MCP_SETTLE_MS = 1000;
/** The text of a synthetic message whose description is one of iDumb's answers to the user. */
const ANSWER = "<!-- IDUMB:ANSWER -->";

export class OpenCode2Server implements Server {
  private constructor(
    private readonly url: string,
    readonly process: Started,
  ) {}

  static async start(cwd: string, env: NodeJS.ProcessEnv, listener: EventListener): Promise<OpenCode2Server> {
    const { url, started } = await serve(BINARY, cwd, env);
    const directories = new Map<string | undefined, string>();

    await subscribe<WireEvent>(`${url}/api/event`, HEADERS, ({ type, location, data = {} }) => {
      const directory = location?.directory ?? directories.get(data.sessionID);
      if (!directory) return;
      if (data.sessionID) directories.set(data.sessionID, directory);
      listener(directory, { type, properties: data });
    });
    return new OpenCode2Server(url, started);
  }

  /** Most routes wrap their answer in `data`, which is taken off here. */
  async api<T>(directory: string, method: string, route: string, body?: object): Promise<T> {
    const url = new URL(route, this.url);
    url.searchParams.set("location[directory]", directory);
    const answer = await fetchJson<{ data?: T } | undefined>(method, url, body, HEADERS);
    return (answer?.data ?? answer) as T;
  }

  sessionApi<T>({ directory, id }: SessionAddress, method: string, route: string, body?: object): Promise<T> {
    return this.api(directory, method, `/api/session/${id}${route}`, body);
  }

  async createSession(directory: string): Promise<string> {
    return (await this.api<{ id: string }>(directory, "POST", "/api/session", { location: { directory } })).id;
  }

  async busySessions(directory: string): Promise<string[]> {
    const busy: string[] = [];
    for (const id of Object.keys(await this.api<object>(directory, "GET", "/api/session/active"))) {
      const { location } = await this.sessionApi<{ location: Location }>({ directory, id }, "GET", "");
      if (isInside(directory, location.directory)) busy.push(id);
    }
    return busy;
  }

  async mcpConnected(directory: string): Promise<void> {
    await until(async () => {
      const servers = await this.api<{ status: { status: string } }[]>(directory, "GET", "/api/mcp");
      return servers.length > 0 && servers.every(({ status }) => status.status === "connected");
    });
    // The host adds their tools a moment later, and sends no event for that.
    await sleep(MCP_SETTLE_MS);
  }

  async closeProject(root: string): Promise<void> {
    // Stopping a background subagent wakes its parent, so one pass is not enough.
    await until(async () => {
      const busy = await this.busySessions(root);
      await Promise.all(busy.map((id) => this.abort({ directory: root, id })));
      return busy.length === 0;
    });

    // A session that moved has opened a location of its own.
    for (const { directory } of await this.api<Location[]>(root, "GET", "/api/debug/location")) {
      if (isInside(root, directory)) await this.api(directory, "DELETE", "/api/debug/location");
    }
  }

  async answer(
    directory: string,
    prompt: PermissionRequest,
    decision: PermissionAnswer,
    message?: string,
  ): Promise<void> {
    const session = { directory, id: prompt.sessionID };
    await this.sessionApi(session, "POST", `/permission/${prompt.id}/reply`, { decision, message });
  }

  async say(session: SessionAddress, text: string, options: MessageOptions): Promise<TurnError> {
    await this.select(session, options);
    return this.runTurn(session, "/prompt", { text, files: options.files });
  }

  async command(session: SessionAddress, name: string, text: string, options: MessageOptions): Promise<TurnError> {
    await this.select(session, options);
    return this.runTurn(session, "/command", { name, text }).catch(messageOfHttpError);
  }

  compact(session: SessionAddress): Promise<TurnError> {
    return this.runTurn(session, "/compact", {});
  }

  async abort(session: SessionAddress): Promise<void> {
    await this.sessionApi(session, "POST", "/interrupt");
  }

  async undo(session: SessionAddress, messageID: string): Promise<void> {
    await this.sessionApi(session, "POST", "/revert/stage", { messageID });
  }

  async redo(session: SessionAddress): Promise<void> {
    await this.sessionApi(session, "DELETE", "/revert");
  }

  async agentOf(session: SessionAddress): Promise<string | undefined> {
    return (await this.sessionApi<{ agent?: string }>(session, "GET", "")).agent;
  }

  async children({ directory, id }: SessionAddress): Promise<string[]> {
    const children = await this.api<{ id: string }[]>(directory, "GET", `/api/session?parentID=${id}&order=asc`);
    return children.map((child) => child.id);
  }

  async messages(session: SessionAddress): Promise<StoredMessage[]> {
    const records = await this.records(session);
    return records.map((record) => ({ id: record.id, role: record.type, text: textOf(record), record }));
  }

  async summaries(session: SessionAddress): Promise<string[]> {
    const records = await this.records(session);
    return records.flatMap(({ type, summary }) => (type === "compaction" && summary ? [summary] : []));
  }

  async notices(session: SessionAddress): Promise<string[]> {
    // The inbox is read first: an answer that leaves it meanwhile is then seen twice, rather than never.
    const inbox = await this.sessionApi<InboxItem[]>(session, "GET", "/inbox");
    const stored = await this.records(session);
    const waiting = inbox.filter((item) => !stored.some(({ id }) => id === item.id)).map(({ payload }) => payload);

    return [...stored, ...waiting].flatMap(({ text, description }) => (text === ANSWER && description) || []);
  }

  kill(): Promise<void> {
    return killProgram(this.process);
  }

  /** The agent and the model belong to the session here, and not to a message. */
  private async select(session: SessionAddress, { agent, model, parts }: MessageOptions): Promise<void> {
    if (parts) throw new Error("OpenCode 2 has no message parts.");
    if (agent) await this.sessionApi(session, "POST", "/agent", { agent });
    if (model) await this.sessionApi(session, "POST", "/model", { model: { providerID: PROVIDER, id: model } });
  }

  /** The host only queues the work, and records the outcome in a message of its own. */
  private async runTurn(session: SessionAddress, route: string, body: object): Promise<TurnError> {
    const startedAt = Date.now();
    await this.sessionApi(session, "POST", route, body);
    await this.api(session.directory, "POST", `/api/experimental/session/${session.id}/wait`);

    const latest = await this.sessionApi<MessageRecord[]>(session, "GET", "/message?order=desc&limit=3");
    const ending = latest.find(({ type, time }) => type === "idle" && time.created >= startedAt);
    if (ending?.outcome === "interrupted") return "Aborted";
    return ending?.error && JSON.stringify(ending.error);
  }

  private async records({ id }: SessionAddress): Promise<MessageRecord[]> {
    const records: MessageRecord[] = [];
    let position = "order=asc";

    for (;;) {
      const url = new URL(`/api/session/${id}/message?limit=${PAGE_SIZE}&${position}`, this.url);
      const { data, cursor } = await fetchJson<Page<MessageRecord>>("GET", url, undefined, HEADERS);
      records.push(...data);
      if (data.length < PAGE_SIZE || !cursor?.next) return records;
      position = `cursor=${encodeURIComponent(cursor.next)}`;
    }
  }
}
