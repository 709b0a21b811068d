import { type Activity, advance, expiryOf, type Failure } from "@idumb/delegation";
import type { HostEvent, Part } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import type { Run, Runs } from "./runs.js";

const TICK_MS = 200;
/** A stored deadline is rewritten once waits for the user have moved it this far. */
const DRIFT_MS = 5000;

/** Keeps each run's clock, and calls `stop` when its time is up. The timer runs only while there are runs. */
export class Watch {
  private timer: NodeJS.Timeout | undefined;
  private tickedAt = 0;

  constructor(
    private readonly runtime: Runtime,
    private readonly runs: Runs,
    private readonly stop: (run: Run, why: Failure) => void,
  ) {}

  start(): void {
    if (this.timer) return;
    this.tickedAt = performance.now();
    this.timer = setInterval(() => void this.runtime.guard("deadlines", () => this.tick()), TICK_MS).unref();
  }

  observe({ type, properties }: HostEvent): void {
    const part = properties.part as Part | undefined;
    const run = this.runs.ofChild(part?.sessionID ?? properties.sessionID);
    if (!run) return;
    if (type === "message.part.delta" || type === "message.part.updated") run.hasSpoken = true;
    if (part?.state?.status === "running") run.tools.add(part.id);
    else if (part?.state) run.tools.delete(part.id);
    if (/^(permission|question)\.(replied|rejected)$/.test(type)) run.prompts.delete(String(properties.requestID));
    if (type === "session.idle") for (const open of [run.prompts, run.tools]) open.clear();
    if (type === "permission.asked" || type === "question.asked") {
      run.prompts.add(String(properties.id));
      const wish = type === "question.asked" ? "an answer" : `permission (${properties.permission})`;
      void this.runtime.client.toast(`${run.record.target} is waiting for you: it needs ${wish}.`, "info");
    }
  }

  private tick(): void {
    const tickMs = performance.now() - this.tickedAt;
    this.tickedAt += tickMs;
    const limits = this.runtime.workspace.settings.delegation;
    for (const run of this.runs) {
      const activity = this.activityOf(run);
      run.hasSpoken = false;
      run.clock = advance(run.clock, tickMs, activity);
      const expiry = expiryOf(run.clock, limits);
      if (expiry) this.stop(run, { kind: "timeout", ...expiry });
      const deadline = Date.now() + limits.timeoutSeconds * 1000 - run.clock.elapsedMs;
      if (activity !== "paused" && Math.abs(deadline - Date.parse(run.record.deadline)) > DRIFT_MS) {
        run.record.deadline = new Date(deadline).toISOString();
        this.runtime.background("delegation", () => run.registry.save(run.record));
      }
    }
    if (this.runs.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  private activityOf(run: Run): Activity {
    // Until it has a child, the call may be waiting for the user's permission.
    const isWaiting = ({ child, prompts }: Run): boolean => !child || prompts.size > 0;
    if (run.isReviewed || this.runs.withDescendants(run).some(isWaiting)) return "paused";
    return run.hasSpoken || run.tools.size > 0 ? "working" : "silent";
  }
}
