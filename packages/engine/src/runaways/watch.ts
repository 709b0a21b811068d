import type { Clock } from "@idumb/delegation";
import { type CompactionStreak, newCompactionStreak, type StreamedText } from "@idumb/enforcement";
import type { LifeSigns } from "./silence.js";

/** A turn that is running, from its first request to its end, as plain JSON. */
export interface TurnWatch extends LifeSigns {
  /** When its latest request left. */
  requestedAt: number;
  tickedAt: number;
  clock: Clock;
  /** As `clock`, but it also runs while a call's arguments are unfinished. */
  argumentsClock: Clock;
  /** How many pieces of iDumb's own work the turn is waiting for. */
  ownWork: number;
  /** The host has yet to send the request. */
  isPreparing: boolean;

  /** The texts of the reply that is coming, by the host's name for each. */
  texts: Record<string, StreamedText>;
  compactions: CompactionStreak;
  /** The user asked for the latest compaction. */
  isUsersCompaction: boolean;
  /** A runaway was found in it. One is enough, also where it is only recorded. */
  hasRunAway: boolean;
}

export function newTurnWatch(now: number): TurnWatch {
  return {
    hasSpoken: false,
    waits: [],
    requestedAt: now,
    tickedAt: now,
    clock: { elapsedMs: 0, silentMs: 0 },
    argumentsClock: { elapsedMs: 0, silentMs: 0 },
    ownWork: 0,
    isPreparing: false,
    texts: {},
    compactions: newCompactionStreak(),
    isUsersCompaction: false,
    hasRunAway: false,
  };
}
