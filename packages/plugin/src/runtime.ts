import { AnchorBook, type Shelves } from "@idumb/anchors";
import { IdumbError, maskSecrets, messageOf, Workspace } from "@idumb/core";
import type { Place } from "@idumb/enforcement";
import type { Context } from "./actions/context.js";
import { placeOf } from "./actions/gate.js";
import { Dispatch } from "./dispatch.js";
import { timelineOf } from "./features/correction/timeline.js";
import { HostClient } from "./host/client.js";
import { isInGit, rootOf } from "./host/project.js";
import { Sessions } from "./host/sessions.js";
import type { Config, HostEvent, PluginInput } from "./host/types.js";

const MAX_REMEMBERED = 200;

/** What all features share while the host has one project open. */
export class Runtime {
  readonly client: HostClient;
  readonly sessions: Sessions;
  readonly workspace: Workspace;
  readonly features: Dispatch = new Dispatch(this);
  /** The folder in which the host was started. */
  readonly directory: string;
  readonly hasGit: boolean;
  /** The host's config, once it has been through the `config` hook. */
  config: Config = {};
  /**
   * Each gets every event, down to each word that a model streams, so stay here only while there is need.
   * As a feature's callback this would add a twentieth to the hooks' time, even with nothing to do.
   */
  readonly listeners = new Set<(event: HostEvent) => void>();
  private knownPlace: Place | undefined;
  private readonly reported = new Set<string>();
  private readonly pending = new Set<Promise<unknown>>();

  constructor({ client, directory, worktree }: PluginInput) {
    this.client = new HostClient(client);
    this.sessions = new Sessions(this.client);
    this.directory = directory;
    this.hasGit = isInGit(worktree);
    this.workspace = new Workspace(rootOf({ worktree, directory }), { onProblem: (problem) => this.warn(problem) });
  }

  get place(): Place {
    this.knownPlace ??= placeOf(this.workspace.root, this.directory);
    return this.knownPlace;
  }

  /** What an action needs to know of a caller in this session. */
  async contextOf(session: string, door: Context["door"]): Promise<Context> {
    const hasAgent = (name: string): boolean => !!this.config.agent?.[name] && !this.config.agent[name].disable;
    const lineage = await this.sessions.lineageOf(session);
    const timeline = timelineOf(this, lineage.at(-1) ?? session, door === "tool");
    return { workspace: this.workspace, hasAgent, door, lineage, timeline };
  }

  /** The anchors that a session sees. A file that cannot be read is reported, and costs only its own. */
  async shelvesOf(session: string): Promise<Shelves> {
    const book = new AnchorBook(this.workspace, await this.sessions.lineageOf(session));
    return book.shelves((error) => this.fault("anchors", error));
  }

  /** Appends to a session's journal. Never rejects. */
  async note(session: string, entry: Parameters<Workspace["note"]>[1]): Promise<void> {
    await this.guard("the journal", () => this.workspace.note(session, entry));
  }

  /** Logs and toasts a problem, once. */
  warn(message: string, detail: string = message): void {
    if (this.reported.has(message)) return;
    if (this.reported.size >= MAX_REMEMBERED) this.reported.clear();
    this.reported.add(message);
    this.workspace.log.write("warn", maskSecrets(detail));
    void this.client.toast(message, "warning");
  }

  hasWarned(message: string): boolean {
    return [...this.reported].some((warning) => warning.includes(message) || message.includes(warning));
  }

  /** Runs a step whose fault must not cost the user's turn. */
  async guard<T>(step: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.fault(step, error);
      return undefined;
    }
  }

  fault(step: string, error: unknown): void {
    if (error instanceof IdumbError) this.warn(error.message);
    else {
      const message = `A fault in ${step} was passed over: ${messageOf(error)}. See .idumb/logs/idumb.log.`;
      this.warn(message, `${step}: ${(error as Error | undefined)?.stack ?? error}`);
    }
  }

  /** Starts work that the turn does not wait for. The host does, before it exits. */
  background(step: string, work: () => unknown): void {
    try {
      const result = work();
      if (result instanceof Promise) this.track(step, result);
    } catch (error) {
      this.fault(step, error);
    }
  }

  async settle(): Promise<void> {
    while (this.pending.size > 0) await Promise.all(this.pending);
    await this.workspace.log.flush();
  }

  private track(step: string, work: Promise<unknown>): void {
    const running = this.guard(step, () => work).finally(() => this.pending.delete(running));
    this.pending.add(running);
  }
}
