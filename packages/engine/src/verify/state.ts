/** What iDumb has done about the agent's replies since the user last spoke. */
export interface TurnReview {
  /** When the user last spoke. */
  startedAt: number;
  /** Changes from this time on are the turn's. A message sent in mid-turn does not move it. */
  since: number;
  hasEnded?: boolean;
  /** The agent only passes on the result of a command's job, which iDumb has judged itself. */
  isRelay?: boolean;
  claim?: "sentBack" | "reported";
  /** How many times a failure of the project's check has been sent back. */
  rounds: number;
  /** The latest failure of the project's check. */
  failure?: { at: number; reason: string; output: string } | undefined;
  /** The latest round was spent on text that a tool call may yet follow. */
  isRoundUnsure?: boolean;
  isFailureReported?: boolean;
}

/** The review of one reply, while it lasts. */
export interface OpenReview {
  startedAt: number;
  stopping: AbortController;
}

export function newTurnReview(now: number, previous?: TurnReview): TurnReview {
  return { startedAt: now, since: previous && !previous.hasEnded ? previous.since : now, rounds: 0 };
}

/** The agent called a tool before its next request, so the text that was sent back was no final reply. */
export function refundRound(review: TurnReview | undefined): void {
  if (!review?.isRoundUnsure) return;

  review.isRoundUnsure = false;
  review.rounds--;
}

/** What to do with a reply. */
export type ReplyVerdict =
  | { kind: "stands" }
  /** `text` goes to the model within the same turn, and `title` is what the user may be shown of it. */
  | { kind: "sendBack"; text: string; title: string }
  /** The project's check still fails, and a script that started the turn must fail too. */
  | { kind: "fails"; message: string };

export const STANDS: ReplyVerdict = { kind: "stands" };
