import type { Usage } from "@idumb/core";
import type { Runtime } from "../runtime.js";
import { checkMinutes } from "./enforce.js";
import { isAtWork } from "./state.js";
import { turnOf } from "./turn.js";
import { recordUsage } from "./usage.js";

const TICK_MS = 250;

/** How an adapter reports tokens and cost. It also keeps the timer, which runs only during a turn. */
export class Budgets {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly runtime: Runtime) {}

  /** A limit on tokens or cost is set, so an adapter whose events lag is to report usage before each request. */
  get needsUsage(): boolean {
    const { sessionTokens, sessionCost } = this.runtime.workspace.settings.budget;
    return sessionTokens !== undefined || sessionCost !== undefined;
  }

  /**
   * What a session used, without its subagents. `id` names one request, or a running total. Of the reports with one
   * id, the largest counts. Never rejects, and closing the engine waits for it.
   */
  modelUsed(session: string, id: string, usage: Usage): Promise<void> {
    const { faults } = this.runtime;

    const stored = faults.attempt("usage", () => recordUsage(this.runtime, session, id, usage));
    faults.inBackground("usage", () => stored);
    return stored;
  }

  watch(): void {
    if (this.timer || this.runtime.memory.timedTurns.size === 0) return;

    this.timer = setInterval(() => this.tick(), TICK_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private tick(): void {
    const { runtime } = this;
    const { timedTurns } = runtime.memory;
    const { turnMinutes = Number.POSITIVE_INFINITY } = runtime.workspace.settings.budget;

    for (const top of timedTurns) {
      const turn = turnOf(runtime, top);

      if (!isAtWork(turn)) timedTurns.delete(top);
      else if (turn.workedMs >= turnMinutes * 60_000) {
        runtime.faults.inBackground("budgets", () => checkMinutes(runtime, top));
      }
    }
    if (timedTurns.size === 0) this.stop();
  }
}
