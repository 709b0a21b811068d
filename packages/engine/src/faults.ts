import { type FileLog, IdumbError, maskSecrets, messageOf } from "@idumb/core";
import type { Host } from "./host.js";

const MAX_REMEMBERED = 200;

/** Keeps a fault from costing the user's turn: it is logged and shown once, and the work goes on. */
export class Faults {
  private readonly reported = new Set<string>();
  private readonly pending = new Set<Promise<unknown>>();

  constructor(
    private readonly log: FileLog,
    private readonly host: Pick<Host, "notify">,
    private readonly mask: (text: string) => string = maskSecrets,
  ) {}

  /** Logs `detail` and shows `message`, unless that was shown before. */
  warn(message: string, detail: string = message): void {
    if (this.reported.has(message)) return;
    if (this.reported.size >= MAX_REMEMBERED) this.reported.clear();

    this.reported.add(message);
    this.log.write("warn", this.mask(detail));
    this.host.notify(message, "warning");
  }

  hasWarned(message: string): boolean {
    return [...this.reported].some((warning) => warning.includes(message) || message.includes(warning));
  }

  report(step: string, error: unknown): void {
    if (error instanceof IdumbError) {
      this.warn(error.message);
      return;
    }

    const message = `A fault in ${step} was passed over: ${messageOf(error)}. See .idumb/logs/idumb.log.`;
    const stack = error instanceof Error ? error.stack : error;
    this.warn(message, `${step}: ${stack}`);
  }

  /** Gives undefined when `work` fails. */
  async attempt<T>(step: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.report(step, error);
      return undefined;
    }
  }

  /** Starts work that the turn does not wait for. `settle` does. */
  inBackground(step: string, work: () => unknown): void {
    const running = this.attempt(step, work).finally(() => this.pending.delete(running));
    this.pending.add(running);
  }

  /** Waits for all background work, and for the log. */
  async settle(): Promise<void> {
    while (this.pending.size > 0) await Promise.all(this.pending);
    await this.log.flush();
  }
}
