import { once } from "node:events";
import { get } from "node:http";
import { createRequire } from "node:module";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { launch, type Started } from "./processes.js";
import { until } from "./until.js";
import type { HostEvent } from "./wire.js";

const manifest = createRequire(import.meta.url).resolve("opencode-ai/package.json");
export const OPENCODE = join(dirname(manifest), "bin/opencode.exe");

/** The host answered with an error status. */
export class HttpError extends Error {}

type Listener = (directory: string, event: HostEvent) => void;

/** One `opencode serve` process. It opens any folder that a request names. */
export class Server {
  private constructor(
    readonly url: string,
    readonly process: Started,
  ) {}

  static async start(cwd: string, env: NodeJS.ProcessEnv, listener: Listener): Promise<Server> {
    const port = await freePort();
    const started = launch(OPENCODE, ["serve", "--hostname", "127.0.0.1", "--port", String(port)], cwd, env);
    await until(() => {
      if (started.child.exitCode !== null) throw new Error(`OpenCode exited at start-up: ${started.output.stderr}`);
      return started.output.stdout.includes("listening");
    }, 90_000);
    const server = new Server(`http://127.0.0.1:${port}`, started);
    await server.subscribe(listener);
    return server;
  }

  async api<T>(directory: string, method: string, route: string, body?: object): Promise<T> {
    const url = new URL(route, this.url);
    url.searchParams.set("directory", directory);
    const headers = { "content-type": "application/json", connection: "close" };
    const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new HttpError(`${method} ${route}: ${response.status} ${text.slice(0, 500)}`);
    return (text ? JSON.parse(text) : undefined) as T;
  }

  async kill(): Promise<void> {
    const { child } = this.process;
    if (child.kill("SIGKILL")) await once(child, "exit");
  }

  private subscribe(listener: Listener): Promise<void> {
    return new Promise((resolve, reject) => {
      get(`${this.url}/global/event`, (response) => {
        createInterface({ input: response })
          // The stream breaks whenever the process is killed.
          .on("error", reject)
          .on("line", (line) => {
            if (!line.startsWith("data:") || !line.endsWith("}")) return;
            const { directory, payload } = JSON.parse(line.slice("data:".length));
            listener(directory, payload);
            resolve();
          });
      }).on("error", reject);
    });
  }
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
