import { SessionCache } from "@idumb/core";
import type { HostClient } from "./client.js";
import type { HostEvent, Part, SessionInfo } from "./types.js";

/** What a feature remembers about each session. The value can vanish at any time, and is then created anew. */
export interface Slot<T> {
  create(): T;
}

export function slot<T extends object>(create: () => T): Slot<T> {
  return { create };
}

export interface Caller {
  session: string;
  agent: string;
  /** The user delegated, through one of iDumb's commands, so the agent's limits do not pass down. */
  isUsers?: boolean;
}

/** A session as this process knows it. What events did not tell is asked of the host. */
export class LiveSession {
  /** The agent of the latest chat request, which is the one that makes the tool calls. */
  agent: string | undefined;
  /** Null for a top-level session, undefined while unknown. */
  parentId: string | null | undefined;
  /** Who last delegated to this session. With `task_id`, that need not be its parent. */
  caller: Caller | undefined;
  /** The context size at which the host compacts, or 0 until a request has told it. */
  usableTokens = 0;
  /** The latest call that one of iDumb's commands made. */
  usersCall: string | undefined;
  private readonly slots = new Map<Slot<unknown>, unknown>();

  constructor(readonly id: string) {}

  get<T extends object>(key: Slot<T>): T {
    let value = this.slots.get(key) as T | undefined;
    if (!value) {
      value = key.create();
      this.slots.set(key, value);
    }
    return value;
  }
}

export class Sessions {
  private readonly cache = new SessionCache((id) => new LiveSession(id));

  constructor(private readonly client: HostClient) {}

  get(id: string): LiveSession {
    return this.cache.get(id);
  }

  observe({ type, properties }: HostEvent): void {
    const info = properties.info as SessionInfo;
    if (type === "session.created") this.get(info.id).parentId = info.parentID ?? null;
    if (type === "session.deleted") this.cache.delete(info.id);
    if (type === "session.idle" && properties.sessionID) {
      // A top-level session that was resumed as a task is the user's again.
      const session = this.cache.peek(properties.sessionID);
      if (session?.parentId === null) session.caller = undefined;
    }
  }

  /** The agent that makes the session's tool calls now. */
  async agentOf(id: string): Promise<string> {
    const session = this.get(id);
    if (session.agent) return session.agent;
    // The question that the latest answer belongs to, since a later one may be waiting in the queue.
    const messages = await this.client.messages(id, 20);
    const answer = messages.findLast(({ info }) => info.role === "assistant" && info.summary !== true)?.info;
    const question = messages.find(({ info }) => info.id === answer?.parentID)?.info;
    session.agent ??= (question ?? answer ?? messages.at(-1)?.info)?.agent ?? "build";
    return session.agent;
  }

  async topOf(id: string): Promise<string> {
    return (await this.lineageOf(id)).at(-1) ?? id;
  }

  /** The agents that a session works for, nearest first. */
  async callersOf(id: string): Promise<Caller[]> {
    const callers: Caller[] = [];
    for (let current = id; ; ) {
      const parent = await this.parentOf(current);
      const caller = this.get(current).caller ?? (parent && { session: parent, agent: await this.agentOf(parent) });
      if (!caller || caller.session === id || callers.some(({ session }) => session === caller.session)) return callers;
      callers.push(caller);
      current = caller.session;
    }
  }

  async limitingAgentsOf(id: string): Promise<string[]> {
    if (this.isKnownTop(id) && !this.get(id).caller) return [];
    return (await this.callersOf(id)).flatMap(({ agent, isUsers }) => (isUsers ? [] : agent));
  }

  /** Learns a child's caller from a `task` part. */
  link({ id, state, sessionID }: Part): void {
    const child = state?.metadata?.sessionId;
    const agent = state?.status === "running" && this.get(sessionID).agent;
    if (agent && typeof child === "string")
      this.get(child).caller = { session: sessionID, agent, isUsers: this.get(sessionID).usersCall === id };
  }

  async parentOf(id: string): Promise<string | null> {
    const session = this.get(id);
    if (session.parentId === undefined) session.parentId = (await this.client.session(id)).parentID ?? null;
    return session.parentId;
  }

  /** The session's id, then its parent's, up to the top-level session. */
  async lineageOf(id: string): Promise<string[]> {
    const parent = this.isKnownTop(id) ? null : await this.parentOf(id);
    return parent ? [id, ...(await this.lineageOf(parent))] : [id];
  }

  /** True of most sessions, and then nothing need be awaited. */
  private isKnownTop(id: string): boolean {
    return this.get(id).parentId === null;
  }
}
