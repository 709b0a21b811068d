import { digest } from "@idumb/core";

/** The compactions of one turn that have followed one another with no real work between them. */
export interface CompactionStreak {
  length: number;
  /** The model's requests since the last compaction. */
  requests: number;
  /** Digests of the turn's latest edits. Making one of them again is no work. */
  edits: string[];
}

export const MAX_COMPACTIONS_IN_A_ROW = 3;
const MAX_EDITS = 50;

export function newCompactionStreak(): CompactionStreak {
  return { length: 0, requests: 0, edits: [] };
}

export function isCompactionLoop(streak: CompactionStreak): boolean {
  return streak.length >= MAX_COMPACTIONS_IN_A_ROW;
}

export function countCompaction(streak: CompactionStreak): void {
  streak.length++;
  streak.requests = 0;
}

/** A second request shows that the first one fitted, so the compaction before it did free room. */
export function countRequest(streak: CompactionStreak): void {
  streak.requests++;
  if (streak.requests > 1) streak.length = 0;
}

/** A new edit is work, even if each one fills the context. */
export function countEdit(streak: CompactionStreak, input: unknown): void {
  const edit = digest(JSON.stringify(input));
  if (streak.edits.includes(edit)) return;

  streak.edits = [...streak.edits, edit].slice(-MAX_EDITS);
  streak.length = 0;
}
