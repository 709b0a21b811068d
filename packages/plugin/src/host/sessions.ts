import { SessionCache } from "@idumb/core";
import type { HostClient } from "./client.js";
import type { HostEvent, SessionInfo } from "./types.js";

/** What a feature remembers about each session. The value can vanish at any time, and is then created anew. */
export interface Slot<T> {
  create(): T;
}

export function slot<T>(create: () => T): Slot<T> {
  return { create };
}

/** A session as this process knows it. What events did not tell is asked of the host. */
export class LiveSession {
  /** The agent of the latest chat request, which is the one that makes the tool calls. */
  agent: string | undefined;
  /** Null for a top-level session, undefined while unknown. */
  parentId: string | null | undefined;
  private readonly slots = new Map<Slot<unknown>, unknown>();

  constructor(readonly id: string) {}

  get<T>(key: Slot<T>): T {
    if (!this.slots.has(key)) this.slots.set(key, key.create());
    return this.slots.get(key) as T;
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
  }

  async parentOf(id: string): Promise<string | null> {
    const session = this.get(id);
    if (session.parentId === undefined) session.parentId = (await this.client.session(id)).parentID ?? null;
    return session.parentId;
  }

  /** The session's id, then its parent's, up to the top-level session. */
  async lineageOf(id: string): Promise<string[]> {
    const parent = await this.parentOf(id);
    return parent ? [id, ...(await this.lineageOf(parent))] : [id];
  }
}
