import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type {
  EventListener,
  HostEvent,
  MessageOptions,
  PermissionAnswer,
  PermissionRequest,
  Server,
  SessionAddress,
  StoredMessage,
  TurnError,
} from "../driver.js";
import { MODEL, PROVIDER } from "../home.js";
import { fetchJson, messageOfHttpError, serve, subscribe } from "../http.js";
import { killProgram, type Started } from "../processes.js";
import { until } from "../until.js";
import { type MessageRecord, textOf } from "./wire.js";

const manifest = createRequire(import.meta.url).resolve("opencode-ai/package.json");
export const BINARY = join(dirname(manifest), "bin/opencode.exe");

export class OpenCode1Server implements Server {
  /** The folders that the host has reported as closed, once for each time. */
  private readonly closed: string[] = [];

  private constructor(
    private readonly url: string,
    readonly process: Started,
  ) {}

  static async start(cwd: string, env: NodeJS.ProcessEnv, listener: EventListener): Promise<OpenCode1Server> {
    const { url, started } = await serve(BINARY, cwd, env);
    const server = new OpenCode1Server(url, started);

    await subscribe<{ directory?: string; payload: HostEvent }>(`${url}/global/event`, {}, ({ directory, payload }) => {
      if (!directory) return;
      if (payload.type === "server.instance.disposed") server.closed.push(directory);
      listener(directory, payload);
    });
    return server;
  }

  api<T>(directory: string, method: string, route: string, body?: object): Promise<T> {
    const url = new URL(route, this.url);
    url.searchParams.set("directory", directory);
    return fetchJson(method, url, body);
  }

  sessionApi<T>({ directory, id }: SessionAddress, method: string, route: string, body?: object): Promise<T> {
    return this.api(directory, method, `/session/${id}${route}`, body);
  }

  async createSession(directory: string): Promise<string> {
    return (await this.api<{ id: string }>(directory, "POST", "/session", {})).id;
  }

  async busySessions(directory: string): Promise<string[]> {
    return Object.keys(await this.api<object>(directory, "GET", "/session/status"));
  }

  /** This route answers only when the servers have started. */
  async mcpConnected(directory: string): Promise<void> {
    await this.api(directory, "GET", "/mcp");
  }

  async closeProject(_root: string, directory: string): Promise<void> {
    const from = this.closed.length;
    await this.api(directory, "POST", "/instance/dispose");
    // The host answers first. A request in between would get a fresh config with the old plugins.
    await until(() => this.closed.includes(directory, from));
  }

  async answer(directory: string, prompt: PermissionRequest, reply: PermissionAnswer, message?: string): Promise<void> {
    await this.api(directory, "POST", `/permission/${prompt.id}/reply`, { reply, message });
  }

  say(session: SessionAddress, text: string, { agent, model, parts = [] }: MessageOptions): Promise<TurnError> {
    const body = {
      agent,
      model: model && { providerID: PROVIDER, modelID: model },
      parts: [{ type: "text", text }, ...parts],
    };
    return this.sessionApi<MessageRecord>(session, "POST", "/message", body).then(errorOf);
  }

  /** A command that answers without the model ends in an HTTP error. */
  command(session: SessionAddress, name: string, args: string, options: MessageOptions): Promise<TurnError> {
    const { agent, model, parts } = options;
    const body = { command: name, arguments: args, agent, model: model && `${PROVIDER}/${model}`, parts };
    return this.sessionApi<MessageRecord>(session, "POST", "/command", body).then(errorOf, messageOfHttpError);
  }

  async compact(session: SessionAddress): Promise<TurnError> {
    await this.sessionApi(session, "POST", "/summarize", { providerID: PROVIDER, modelID: MODEL });
    return undefined;
  }

  async abort(session: SessionAddress): Promise<void> {
    await this.sessionApi(session, "POST", "/abort");
  }

  async undo(session: SessionAddress, messageID: string): Promise<void> {
    await this.sessionApi(session, "POST", "/revert", { messageID });
  }

  async redo(session: SessionAddress): Promise<void> {
    await this.sessionApi(session, "POST", "/unrevert");
  }

  async agentOf(session: SessionAddress): Promise<string | undefined> {
    return (await this.sessionApi<{ agent?: string }>(session, "GET", "")).agent;
  }

  async children(session: SessionAddress): Promise<string[]> {
    const children = await this.sessionApi<{ id: string }[]>(session, "GET", "/children");
    return children.map(({ id }) => id);
  }

  async messages(session: SessionAddress): Promise<StoredMessage[]> {
    const records = await this.records(session);
    return records.map((record) => ({ id: record.info.id, role: record.info.role, text: textOf(record), record }));
  }

  async summaries(session: SessionAddress): Promise<string[]> {
    const records = await this.records(session);
    return records.filter(({ info }) => info.summary === true).map(textOf);
  }

  async notices(session: SessionAddress): Promise<string[]> {
    const parts = (await this.records(session)).flatMap((message) => message.parts);
    return parts.flatMap((part) => (part.ignored && part.text ? [part.text] : []));
  }

  kill(): Promise<void> {
    return killProgram(this.process);
  }

  private records(session: SessionAddress): Promise<MessageRecord[]> {
    return this.sessionApi(session, "GET", "/message");
  }
}

function errorOf(message: MessageRecord | undefined): TurnError {
  return message?.info.error && JSON.stringify(message.info.error);
}
