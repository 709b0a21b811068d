import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Dialect } from "./driver.js";
import type { Reply } from "./replies.js";
import { type ModelRequest, type RequestBody, viewRequest } from "./request.js";

/** Must not reject. `callIds` holds one id for each of the reply's calls. */
export type Answerer = (request: ModelRequest) => Promise<Reply & { callIds?: string[] }>;

/** An OpenAI-compatible server on loopback. It is also the registry and the proxy, and as those it refuses everything. */
export class ModelServer {
  /** Addresses that a program tried to reach. */
  readonly refused: string[] = [];
  private readonly answerers = new Map<string, Answerer>();
  private readonly server = createServer((incoming, response) => {
    this.handle(incoming, response).catch(() => response.destroy());
  });

  constructor(private readonly dialect: Dialect) {}

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  async start(): Promise<void> {
    this.server.on("connect", (incoming, socket) => {
      this.refused.push(String(incoming.url));
      socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    // Closing an idle connection just as the host reuses it would cost a retry.
    this.server.keepAliveTimeout = 0;
    await once(this.server.listen(0, "127.0.0.1"), "listening");
  }

  /** Returns the base URL at which `answerer` plays the model. */
  mount(answerer: Answerer): string {
    const base = `/${this.answerers.size}/v1`;
    this.answerers.set(`${base}/chat/completions`, answerer);
    return this.url + base;
  }

  stop(): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  private async handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const answerer = this.answerers.get(String(incoming.url));
    if (!answerer) {
      this.refused.push(String(incoming.url));
      response.writeHead(404).end("{}");
      return;
    }

    const request = viewRequest((await json(incoming)) as RequestBody, incoming.headers, this.dialect);
    const reply = await answerer(request);
    const text = request.kind === "compaction" && reply.text ? this.dialect.summary(reply.text) : reply.text;
    await stream(response, { ...reply, text }, this.dialect);
  }
}

async function stream(response: ServerResponse, reply: Awaited<ReturnType<Answerer>>, dialect: Dialect): Promise<void> {
  if (reply.status) {
    if (reply.retryAfterSeconds) response.setHeader("retry-after", reply.retryAfterSeconds);
    else response.setHeader("retry-after-ms", 10);
    response.writeHead(reply.status, { "content-type": "application/json" });
    response.end(JSON.stringify({ error: { message: "scripted failure" } }));
    return;
  }
  const send = (delta: object, finish_reason: string | null = null, usage?: object): void => {
    response.write(
      `data: ${JSON.stringify({ id: "reply", choices: [{ index: 0, delta, finish_reason }], usage })}\n\n`,
    );
  };
  response.writeHead(200, { "content-type": "text/event-stream" });
  send({ role: "assistant", content: reply.text ?? "" });
  while (reply.endless && !response.destroyed) {
    send(reply.endless);
    await sleep(2);
  }
  if (reply.hang || reply.endless) return;
  const calls = (reply.calls ?? []).map(dialect.translate);
  for (const [index, { tool, args }] of calls.entries()) {
    const text = JSON.stringify(args);
    const [first, ...rest] = reply.argumentSeconds ? [...text] : [text];

    const called = { name: tool, arguments: first };
    send({ tool_calls: [{ index, id: reply.callIds?.[index], type: "function", function: called }] });
    for (const piece of rest) {
      await sleep(((reply.argumentSeconds ?? 0) * 1000) / rest.length);
      send({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }
  const tokens = reply.tokens ?? 100;
  send({}, calls.length > 0 ? "tool_calls" : "stop", {
    prompt_tokens: tokens,
    completion_tokens: 10,
    total_tokens: tokens + 10,
    prompt_tokens_details: { cached_tokens: reply.cachedTokens ?? 0 },
    completion_tokens_details: { reasoning_tokens: reply.reasoningTokens ?? 0 },
  });
  response.end("data: [DONE]\n\n");
}
