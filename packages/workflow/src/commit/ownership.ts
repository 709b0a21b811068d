import type { FileChange } from "@idumb/core";
import * as z from "zod";

const MAX_SEEN = 32;

export const entrySchema = z.looseObject({
  path: z.string(),
  /** Contents that the task itself left. A set, because overlapping calls end in any order. */
  seen: z.array(z.string()),
  isMixed: z.boolean(),
  isCertain: z.boolean(),
  /** The first session that saw a change. */
  witness: z.string(),
});
export type Entry = z.infer<typeof entrySchema>;

export function withSeen(entry: Entry, fingerprint: string): Entry {
  return { ...entry, seen: [...entry.seen.filter((each) => each !== fingerprint), fingerprint].slice(-MAX_SEEN) };
}

export function withChange(known: Entry | undefined, change: FileChange, session: string): Entry {
  const { path, before, after, wasDirty } = change;
  const entry = known ?? { path, seen: [], isMixed: false, isCertain: false, witness: session };
  const isMixed = wasDirty && (entry.isMixed || !entry.seen.includes(before));
  // What a mixed file held includes the other edits, which may come back, as from a stash.
  const seen = entry.isMixed && !wasDirty ? [] : entry.seen;
  const isCertain = entry.isCertain || change.isCertain || entry.witness !== session;
  return withSeen({ ...entry, seen, isMixed, isCertain }, after);
}

export function ownershipOf(entry: Entry, fingerprint: string): "own" | "mixed" | "uncertain" {
  if (!entry.isCertain) return "uncertain";
  return entry.isMixed || !entry.seen.includes(fingerprint) ? "mixed" : "own";
}
