import { resolve } from "node:path";
import type * as z from "zod";
import { IdumbError } from "../errors.js";
import { describeIssue } from "../schemas/record.js";
import { appendLines, DEFAULT_MAX_BYTES, readLines } from "./lines.js";
import type { Storage } from "./storage.js";

/** An append-only file of JSON lines that several processes may share. It keeps at least the last `maxBytes`. */
export class Journal<T> {
  readonly #storage: Storage;
  readonly #path: string;
  readonly #schema: z.ZodType<T>;
  readonly #maxBytes: number;

  constructor(storage: Storage, relativePath: string, schema: z.ZodType<T>, options: { maxBytes?: number } = {}) {
    this.#storage = storage;
    this.#path = resolve(storage.root, relativePath);
    this.#schema = schema;
    this.#maxBytes = options.maxBytes ?? DEFAULT_MAX_BYTES;
  }

  async append(entry: T): Promise<void> {
    const { error } = this.#schema.safeParse(entry);
    if (error) {
      throw new IdumbError("storage", `Refused to write invalid data to ${this.#path} (${describeIssue(error)}).`);
    }
    await appendLines(this.#storage, this.#path, `${JSON.stringify(entry)}\n`, this.#maxBytes);
  }

  /** Oldest first. Skips lines that are torn or that the schema does not know. */
  async read(): Promise<T[]> {
    return (await readLines(this.#path)).flatMap((line) => {
      try {
        return [this.#schema.parse(JSON.parse(line.trim()))];
      } catch {
        return [];
      }
    });
  }
}
