// What the calls of one session and its subagents changed, in the order in which they ended.

import * as z from "zod";
import { Journal, type Storage } from "../storage/index.js";

/** One call's line names no more files than this. The rest count as the user's. */
const MAX_FILES_PER_CALL = 2000;

const recordedChangeSchema = z.object({
  /** Relative to the project's root, or absolute outside it. */
  path: z.string(),
  /** Fingerprints. */
  before: z.string(),
  after: z.string(),
  isCertain: z.boolean(),
  /** Absent when git was not asked. */
  wasDirty: z.boolean().optional(),
  /** The call gave the file's whole text. */
  isWhole: z.boolean().optional(),
});
export type RecordedChange = z.infer<typeof recordedChangeSchema>;

const recordedCallSchema = z.object({
  /** When it ended, in milliseconds since 1970. */
  at: z.number(),
  /** The session that made the call, which may be a subagent's. */
  session: z.string(),
  files: z.array(recordedChangeSchema),
});
export type RecordedCall = z.infer<typeof recordedCallSchema>;

/** It is only appended to, and never flushed. A line that gets lost makes a file count as the user's. */
export class SessionChanges {
  private readonly journal: Journal<RecordedCall>;

  constructor(storage: Storage, topSession: string) {
    this.journal = new Journal(storage, `.idumb/sessions/${topSession}/changes.jsonl`, recordedCallSchema);
  }

  async add(session: string, changes: readonly RecordedChange[]): Promise<void> {
    if (changes.length === 0) return;

    const certainFirst = changes.toSorted((a, b) => Number(b.isCertain) - Number(a.isCertain));
    await this.journal.append({ at: Date.now(), session, files: certainFirst.slice(0, MAX_FILES_PER_CALL) });
  }

  /** Oldest first. */
  read(): Promise<RecordedCall[]> {
    return this.journal.read();
  }
}
