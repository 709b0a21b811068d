import type { Settings } from "@idumb/core";

/** The time that counts against a delegation. */
export interface Clock {
  elapsedMs: number;
  silentMs: number;
}

/** What a child did during one tick. `paused` is a wait for the user, and `working` a word or a running tool. */
export type Activity = "paused" | "working" | "silent";
export type Expiry = { limit: "timeoutSeconds" | "idleSeconds"; seconds: number };

/** A longer gap between ticks means that the machine slept, which is not the child's fault. */
const MAX_TICK_MS = 5000;

export function advance({ elapsedMs, silentMs }: Clock, tickMs: number, activity: Activity): Clock {
  const passed = activity === "paused" ? 0 : Math.min(Math.max(tickMs, 0), MAX_TICK_MS);
  return { elapsedMs: elapsedMs + passed, silentMs: activity === "silent" ? silentMs + passed : 0 };
}

export function expiryOf({ elapsedMs, silentMs }: Clock, limits: Settings["delegation"]): Expiry | undefined {
  if (elapsedMs >= limits.timeoutSeconds * 1000) return { limit: "timeoutSeconds", seconds: limits.timeoutSeconds };
  return silentMs >= limits.idleSeconds * 1000 ? { limit: "idleSeconds", seconds: limits.idleSeconds } : undefined;
}
