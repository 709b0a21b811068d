// What the model requests of one session and its subagents used, as the host reported it.

import * as z from "zod";
import { Journal, type Storage } from "../storage/index.js";

/** A total needs every line, so the file is rotated only after some 300,000 requests. */
const MAX_BYTES = 64_000_000;

const amount = z.number().min(0);

/** No token is counted in two of the fields. */
const usageSchema = z.object({
  input: amount,
  output: amount,
  reasoning: amount,
  cacheRead: amount,
  cacheWrite: amount,
  /** In dollars. It is 0 for a model whose prices the host does not know. */
  cost: amount,
});
export type Usage = z.infer<typeof usageSchema>;

const recordedUsageSchema = usageSchema.extend({
  /** Names one request, or a session's running total. Of several lines with one id, the largest counts. */
  id: z.string(),
  /** In milliseconds since 1970. */
  at: z.number(),
  /** The session that made the request, which may be a subagent's. */
  session: z.string(),
});
export type RecordedUsage = z.infer<typeof recordedUsageSchema>;

export class SessionUsage {
  private readonly journal: Journal<RecordedUsage>;

  constructor(storage: Storage, topSession: string) {
    const path = `.idumb/sessions/${topSession}/usage.jsonl`;
    this.journal = new Journal(storage, path, recordedUsageSchema, { maxBytes: MAX_BYTES });
  }

  add(request: RecordedUsage): Promise<void> {
    return this.journal.append(request);
  }

  /** One line for each id, oldest first. */
  async read(): Promise<RecordedUsage[]> {
    const largest = new Map<string, RecordedUsage>();

    for (const line of await this.journal.read()) {
      const earlier = largest.get(line.id);
      if (!earlier || tokensIn(line) >= tokensIn(earlier)) largest.set(line.id, line);
    }
    return [...largest.values()];
  }

  async total(): Promise<Usage> {
    return sumUsage(await this.read());
  }
}

export function sumUsage(parts: readonly Usage[]): Usage {
  const sum = (field: keyof Usage): number => parts.reduce((total, part) => total + part[field], 0);

  return {
    input: sum("input"),
    output: sum("output"),
    reasoning: sum("reasoning"),
    cacheRead: sum("cacheRead"),
    cacheWrite: sum("cacheWrite"),
    cost: sum("cost"),
  };
}

/** Tokens of all kinds. */
export function tokensIn({ input, output, reasoning, cacheRead, cacheWrite }: Usage): number {
  return input + output + reasoning + cacheRead + cacheWrite;
}
