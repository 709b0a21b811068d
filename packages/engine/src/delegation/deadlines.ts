import { type Activity, advance, expiryOf } from "@idumb/delegation";
import { isSilent } from "../runaways/silence.js";
import { advanceTurn } from "../runaways/stalls.js";
import type { Runtime } from "../runtime.js";
import { stopRun } from "./ending.js";
import { saveRun } from "./records.js";
import { type Run, withDescendants } from "./run.js";

const TICK_MS = 200;
/** A stored deadline is rewritten once waits for the user have moved it this far. */
const DRIFT_MS = 5000;

/** Keeps the clock of each run and turn, and stops one whose time is up. The timer runs only while there are any. */
export class Deadlines {
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly runtime: Runtime) {}

  watch(): void {
    if (this.timer || !this.hasClocks()) return;

    const tick = (): void => void this.runtime.faults.attempt("deadlines", () => this.tick());
    this.timer = setInterval(tick, TICK_MS).unref();
  }

  stop(): void {
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private tick(): void {
    const { runs, turns } = this.runtime.memory;

    for (const run of runs) advanceRun(this.runtime, run, Date.now());
    for (const [session, watch] of turns) advanceTurn(this.runtime, session, watch, Date.now());
    if (!this.hasClocks()) this.stop();
  }

  private hasClocks(): boolean {
    const { runs, turns } = this.runtime.memory;
    return runs.length > 0 || turns.size > 0;
  }
}

function advanceRun(runtime: Runtime, run: Run, now: number): void {
  const limits = runtime.workspace.settings.delegation;
  const activity = activityOf(runtime, run, now);

  run.clock = advance(run.clock, now - run.tickedAt, activity);
  run.tickedAt = now;
  run.hasSpoken = false;

  const expiry = expiryOf(run.clock, limits);
  if (expiry) stopRun(runtime, run, { kind: "timeout", ...expiry });

  const deadline = now + limits.timeoutSeconds * 1000 - run.clock.elapsedMs;
  const hasMoved = Math.abs(deadline - Date.parse(run.record.deadline)) > DRIFT_MS;
  if (hasMoved && activity !== "paused") {
    run.record.deadline = new Date(deadline).toISOString();
    runtime.faults.inBackground("delegation", () => saveRun(runtime, run));
  }
}

function activityOf({ memory }: Runtime, run: Run, now: number): Activity {
  // Until it has a child, the call may be waiting for the user's permission.
  const isWaiting = ({ record, waits }: Run): boolean => !record.childSession || waits.length > 0;
  if (run.isUnderReview || withDescendants(memory.runs, run).some(isWaiting)) return "paused";

  const child = memory.sessions.get(run.record.childSession ?? "");
  return isSilent(run, child, now) ? "silent" : "working";
}
