// The tests, builds and lint runs of one session and its subagents, in the order in which they ended.

import * as z from "zod";
import { Journal, type Storage } from "../storage/index.js";

const recordedCheckSchema = z.object({
  /** In milliseconds since 1970. */
  startedAt: z.number(),
  at: z.number(),
  /** The session that ran it, which may be a subagent's. */
  session: z.string(),
  /** With its secrets masked. */
  command: z.string(),
  /** What it checks. One command can do several of these. */
  kinds: z.array(z.enum(["test", "build", "types", "lint"])),
  /** It was limited to some files, packages or test names. */
  isNarrow: z.boolean(),
  /** `unknown` when neither the exit code nor the output tells. */
  result: z.enum(["passed", "failed", "unknown"]),
  /** The runner's own count, such as "2 failed, 14 passed". */
  summary: z.string().optional(),
  /** The source files that its own line edited after it. */
  editedAfter: z.array(z.string()).optional(),
});
export type RecordedCheck = z.infer<typeof recordedCheckSchema>;

export class SessionChecks {
  private readonly journal: Journal<RecordedCheck>;

  constructor(storage: Storage, topSession: string) {
    this.journal = new Journal(storage, `.idumb/sessions/${topSession}/checks.jsonl`, recordedCheckSchema);
  }

  add(check: RecordedCheck): Promise<void> {
    return this.journal.append(check);
  }

  /** Oldest first. */
  read(): Promise<RecordedCheck[]> {
    return this.journal.read();
  }
}
