const MAX_SESSIONS = 100;
const MAX_IDLE_MS = 24 * 3_600_000;
const SAME_USE_MS = 1000;

/**
 * Per-session memory for at most 100 sessions and 24 idle hours. Anything in it can vanish between two uses,
 * so `create` must be able to rebuild it.
 */
export class SessionCache<T> {
  /** Least recently used first. */
  private readonly entries = new Map<string, { value: T; usedAt: number }>();
  private latest: string | undefined;

  constructor(
    private readonly create: (id: string) => T,
    private readonly now: () => number = Date.now,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  get(id: string): T {
    const usedAt = this.now();
    // Each hook and event asks, nearly always for the session that was used last.
    const latest = id === this.latest ? this.entries.get(id) : undefined;
    if (latest && usedAt - latest.usedAt < SAME_USE_MS) return latest.value;
    const value = this.peek(id) ?? this.create(id);
    this.entries.delete(id);
    this.entries.set(id, { value, usedAt });
    this.latest = id;
    for (const [oldest, entry] of this.entries) {
      if (this.entries.size <= MAX_SESSIONS && usedAt - entry.usedAt <= MAX_IDLE_MS) break;
      this.entries.delete(oldest);
    }
    return value;
  }

  /** Neither creates an entry nor counts as a use. */
  peek(id: string): T | undefined {
    const entry = this.entries.get(id);
    return entry && this.now() - entry.usedAt <= MAX_IDLE_MS ? entry.value : undefined;
  }

  delete(id: string): void {
    this.entries.delete(id);
  }
}
