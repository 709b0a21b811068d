import type { Amounts } from "@idumb/enforcement";

/** What the latest turn of a top-level session has used, with its subagents. */
export interface TurnBudget {
  calls: number;
  /** The time worked up to `countedAt`. */
  workedMs: number;
  countedAt: number;
  /** The sessions that are at work, and since when. */
  working: Record<string, number>;
  /** What was used of a turn's budget when the user allowed as much again. */
  renewed: Partial<Amounts>;
  /** What has been said of the turn's budgets, so that it is said once. */
  said: string[];
  /** A call was refused, so the turn is to end before its next request. */
  hasRefused: boolean;
  /** The host has been told to end the turn, and has not done so yet. */
  isEnding: boolean;
}

export interface Spending {
  tokens: number;
  cost: number;
}

/** A copy of a top-level session's stored usage. `reports` has each report by its id. */
export interface SessionSpending extends Spending {
  reports: Record<string, Spending>;
}

export function newTurnBudget(now: number): TurnBudget {
  return {
    calls: 0,
    workedMs: 0,
    countedAt: now,
    working: {},
    renewed: {},
    said: [],
    hasRefused: false,
    isEnding: false,
  };
}

export function isAtWork({ working }: TurnBudget): boolean {
  return Object.keys(working).length > 0;
}
