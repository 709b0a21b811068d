import type { Host, Severity } from "./host.js";

const SHORTEST_MS = 5000;
const LONGEST_MS = 20_000;
/** About 200 words a minute. */
const MS_PER_CHARACTER = 50;

/** A host shows one toast at a time, and each new one replaces the last. This lets a toast wait for a free screen. */
export class Toasts {
  /** The host, with a `notify` that shows a toast at once and notes how long it takes to read. */
  readonly host: Host;
  private readUntil = 0;
  private readonly waiting: { message: string; severity: Severity }[] = [];
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly realHost: Host) {
    const notify: Host["notify"] = (message, severity) => {
      const readingMs = Math.min(Math.max(message.length * MS_PER_CHARACTER, SHORTEST_MS), LONGEST_MS);

      this.readUntil = Date.now() + readingMs;
      realHost.notify(message, severity);
    };

    this.host = Object.assign(Object.create(realHost), { notify });
  }

  /** Shows a toast once there has been time to read the one on the screen. A plain one holds up no other. */
  showWhenFree(message: string, severity: Severity): void {
    this.waiting.push({ message, severity });
    this.showWaiting();
  }

  /** Drops what still waits. */
  stop(): void {
    clearTimeout(this.timer);
    this.waiting.length = 0;
  }

  private showWaiting(): void {
    clearTimeout(this.timer);

    const delay = this.readUntil - Date.now();
    if (delay > 0) {
      this.timer = setTimeout(() => this.showWaiting(), delay).unref();
      return;
    }

    // Several that waited go into one toast, or each would replace the one before it.
    const due = this.waiting.splice(0);
    const severity = due.find((toast) => toast.severity !== "info")?.severity ?? "info";
    const host = severity === "info" ? this.realHost : this.host;
    host.notify(due.map(({ message }) => message).join("\n"), severity);
  }
}
