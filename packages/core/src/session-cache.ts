import { LRUCache } from "lru-cache";

const MAX_SESSIONS = 100;
const MAX_IDLE_MS = 24 * 3_600_000;

/**
 * Per-session memory for at most 100 sessions and 24 idle hours. Anything in it can vanish between two uses,
 * so `create` must be able to rebuild it.
 */
export class SessionCache<T> {
  /** Values are boxed, since the library cannot hold `undefined`. Naming `T` here would make the class invariant. */
  private readonly entries: LRUCache<string, { value: unknown }>;

  constructor(
    private readonly create: (id: string) => T,
    now: () => number = Date.now,
  ) {
    // With a resolution of 0 the library reads the clock each time, and sets no timer.
    this.entries = new LRUCache({ max: MAX_SESSIONS, ttl: MAX_IDLE_MS, ttlResolution: 0, perf: { now } });
  }

  get size(): number {
    return this.entries.size;
  }

  get(id: string): T {
    this.entries.purgeStale();

    const value = this.peek(id) ?? this.create(id);
    this.entries.set(id, { value });
    return value;
  }

  /** Neither creates an entry nor counts as a use. */
  peek(id: string): T | undefined {
    return this.entries.peek(id)?.value as T | undefined;
  }

  delete(id: string): void {
    this.entries.delete(id);
  }
}
