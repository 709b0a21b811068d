import { join } from "node:path";
import { ignore } from "./failure.js";
import { appendLines, DEFAULT_MAX_BYTES } from "./lines.js";
import type { Storage } from "./storage.js";

const MAX_MESSAGE_CHARS = 16_000;

/** `.idumb/logs/idumb.log`, rotated. It never throws and never prints, because the host owns the terminal. */
export class FileLog {
  readonly #storage: Storage;
  readonly #path: string;
  readonly #maxBytes: number;
  #batch: { text: string } | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor(storage: Storage, options: { maxBytes?: number } = {}) {
    this.#storage = storage;
    this.#path = join(storage.root, ".idumb", "logs", "idumb.log");
    this.#maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;
  }

  write(level: "info" | "warn" | "error", message: string): void {
    // Indented, so that only the start of an entry begins with a time.
    const body = String(message)
      .slice(0, MAX_MESSAGE_CHARS)
      .replace(/\r\n?|\n/g, "\n  ");
    const line = `${new Date().toISOString()} ${level.toUpperCase()} [${process.pid}] ${body}\n`;
    if (this.#batch && this.#batch.text.length < this.#maxBytes) {
      this.#batch.text += line;
      return;
    }
    const batch = { text: line };
    this.#batch = batch;
    this.#written = this.#written
      .then(() => {
        if (this.#batch === batch) this.#batch = undefined;
        return appendLines(this.#storage, this.#path, batch.text, this.#maxBytes);
      })
      .catch(ignore);
  }

  /** Resolves once everything written so far is in the file, or has failed to get there. */
  flush(): Promise<void> {
    return this.#written;
  }
}
