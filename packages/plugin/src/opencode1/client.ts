import type { Message, ModelRef, Part, SessionInfo } from "./types.js";

type Method = "get" | "post" | "patch";
type Transport = Record<
  Method,
  (request: object) => Promise<{ data?: unknown; error?: unknown; response: { ok: boolean; status: number } }>
>;

interface Prompt {
  parts: Partial<Part>[];
  agent?: string | undefined;
  model?: ModelRef | undefined;
  noReply?: boolean;
}

/** The host's HTTP API. Nothing here may be awaited during start-up, when the host does not answer yet. */
export class HostClient {
  private readonly transport: Transport;

  constructor(client: unknown) {
    // The generated client lacks some of the host's routes. The transport under it reaches all, in process too.
    this.transport = (client as { _client: Transport })._client;
  }

  session(id: string): Promise<SessionInfo> {
    return this.call("get", `/session/${id}`);
  }

  /** Oldest first, compacted ones included. `limit` keeps the latest. */
  messages(session: string, limit?: number): Promise<Message[]> {
    return this.call("get", `/session/${session}/message`, { query: { limit } });
  }

  async isBusy(session: string): Promise<boolean> {
    const statuses = await this.call<Record<string, { type: string } | undefined>>("get", "/session/status");
    return (statuses[session]?.type ?? "idle") !== "idle";
  }

  prompt(session: string, prompt: Prompt): Promise<Message> {
    return this.call("post", `/session/${session}/message`, { body: { ...prompt, variant: prompt.model?.variant } });
  }

  /** Prompts with the session's own agent and model. Without them the host would switch it back to the defaults. */
  async promptAsIs(session: string | SessionInfo, prompt: Pick<Prompt, "parts" | "noReply">): Promise<Message> {
    const { id, agent, model } = typeof session === "string" ? await this.session(session) : session;
    const variant = model?.variant === "default" ? undefined : model?.variant;
    return this.prompt(id, {
      ...prompt,
      agent,
      model: model && { providerID: model.providerID, modelID: model.id, variant },
    });
  }

  async setMetadata(session: string, metadata: object): Promise<void> {
    await this.call("patch", `/session/${session}`, { body: { metadata } });
  }

  async abort(session: string): Promise<void> {
    await this.call("post", `/session/${session}/abort`);
  }

  async revert(session: string, from: { messageID: string; partID?: string }): Promise<void> {
    await this.call("post", `/session/${session}/revert`, { body: from });
  }

  async updatePart(part: Part): Promise<void> {
    await this.call("patch", `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`, { body: part });
  }

  /** Never rejects: a toast is not worth a turn. */
  async toast(message: string, variant: "info" | "warning" | "error"): Promise<void> {
    const duration = Math.min(15_000, 4000 + message.length * 30);
    await this.call("post", "/tui/show-toast", { body: { title: "iDumb", message, variant, duration } }).catch(
      () => {},
    );
  }

  private async call<T>(method: Method, url: string, request: object = {}): Promise<T> {
    const headers = { "Content-Type": "application/json" };
    const { data, error, response } = await this.transport[method]({ url, headers, ...request });
    if (!response.ok) throw new Error(`OpenCode answered ${url} with ${response.status}: ${JSON.stringify(error)}`);
    return data as T;
  }
}
