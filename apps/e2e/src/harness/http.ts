import { once } from "node:events";
import { get, type IncomingMessage, request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";
import { text as readText } from "node:stream/consumers";
import { launch, type Started } from "./processes.js";
import { until } from "./until.js";

type Headers = Record<string, string>;

/** The host answered with an error status. */
export class HttpError extends Error {}

/** Starts `opencode serve` on a free loopback port, and waits until it listens. */
export async function serve(
  binary: string,
  cwd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ url: string; started: Started }> {
  const port = await freePort();
  const started = launch(binary, ["serve", "--hostname", "127.0.0.1", "--port", String(port)], cwd, env);

  await until(() => {
    if (started.child.exitCode !== null) throw new Error(`OpenCode exited at start-up: ${started.output.stderr}`);
    return started.output.stdout.includes("listening");
  }, 90_000);

  return { url: `http://127.0.0.1:${port}`, started };
}

/** Throws an HttpError for an error status. An empty answer gives undefined. */
export async function fetchJson<T>(method: string, url: URL, body?: object, headers: Headers = {}): Promise<T> {
  // OpenCode 1 answers a message only when its turn ends, and `fetch` gives up after five minutes.
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method, headers: { "content-type": "application/json", connection: "close", ...headers } };
    request(url, options, resolve)
      .on("error", reject)
      .end(body && JSON.stringify(body));
  });

  const text = await readText(response);
  const status = response.statusCode ?? 0;
  if (status >= 300) throw new HttpError(`${method} ${url.pathname}: ${status} ${text.slice(0, 500)}`);
  return (text ? JSON.parse(text) : undefined) as T;
}

/** Gives the message of a host's refusal, and throws any other error again. */
export function messageOfHttpError(error: unknown): string {
  if (error instanceof HttpError) return error.message;
  throw error;
}

/** Follows a stream of server-sent events. Resolves at the first, which both hosts send at once. */
export function subscribe<T>(url: string, headers: Headers, receive: (event: T) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    get(url, { headers }, (response) => {
      createInterface({ input: response })
        // The stream breaks whenever the process is killed.
        .on("error", reject)
        .on("line", (line) => {
          if (!line.startsWith("data:") || !line.endsWith("}")) return;
          receive(JSON.parse(line.slice("data:".length)));
          resolve();
        });
    }).on("error", reject);
  });
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
