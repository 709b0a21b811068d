import { pathToFileURL } from "node:url";
import type { Job } from "./job.js";

type Hooks = Record<string, (input: object, output?: object) => Promise<void>> & { tool: object };
type Request = { url: string; query?: { limit?: number } };

export const MODEL = { providerID: "scripted", modelID: "model" };
const HOST_TOOLS = "invalid question bash read glob grep edit write task webfetch todowrite skill".split(" ");

/** Stands where OpenCode does: loads the bundle, answers its client, and times each hook. */
export class SimulatedHost {
  /** The stored messages of each open session, as JSON. */
  readonly stored = new Map<string, string[]>();
  tools: string[] = [];
  private hooks = {} as Hooks;
  private spent: Record<string, number> = {};

  async load({ entry, root }: Job): Promise<this> {
    const answer = async (request: Request): Promise<object> => {
      const data = this.route(request);
      return { data, response: { ok: data !== undefined, status: data === undefined ? 404 : 200 } };
    };
    const client = { _client: { get: answer, post: answer, patch: answer } };
    const { default: plugin } = await import(pathToFileURL(entry).href);
    this.hooks = await plugin.server({ client, directory: root, worktree: root });
    this.tools = [...HOST_TOOLS, ...Object.keys(this.hooks.tool)];
    await this.trigger("config", {});
    return this;
  }

  async trigger(hook: string, input: object, output?: object): Promise<void> {
    const started = performance.now();
    await this.hooks[hook]?.(input, output);
    this.spent[hook] = (this.spent[hook] ?? 0) + performance.now() - started;
  }

  /** Milliseconds in each hook since the last time this was asked. */
  takeSpent(): Record<string, number> {
    const { spent } = this;
    this.spent = {};
    return spent;
  }

  /** New objects each time, as from the host's database, so that no cache can lean on their identity. */
  messagesOf(session: string, limit = 0): unknown[] {
    return (this.stored.get(session) ?? []).slice(-limit).map((text) => JSON.parse(text));
  }

  private route({ url, query }: Request): unknown {
    if (url === "/tui/show-toast") return true;
    if (url === "/session/status") return {};
    const [, id, messages] = /^\/session\/([^/]+)(\/message)?$/.exec(url) ?? [];
    if (!id) return undefined;
    return messages ? this.messagesOf(id, query?.limit) : { id, agent: "build" };
  }
}
