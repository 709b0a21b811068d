import { claimsIn, leadsToCall } from "@idumb/enforcement";
import { runOfChild, runsMadeBy } from "../delegation/run.js";
import { parentOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import { reviewClaims } from "./claims.js";
import { reviewByCheck } from "./project-check.js";
import { newTurnReview, type ReplyVerdict, STANDS } from "./state.js";

export interface EndingReply {
  session: string;
  text: string;
  /**
   * `final`: the turn ends with it, unless it is sent back. `unsure`: the host cannot tell whether tool calls follow.
   * `over`: the turn has ended with it, so nothing can be sent back.
   */
  timing: "final" | "unsure" | "over";
  /** With `unsure`, asks the host whether it has seen such a call after all. */
  hasCalls?: () => Promise<boolean>;
}

/** A turn is about to end with this reply. The turn waits for the verdict, which may take as long as the check. */
export async function turnEnding(runtime: Runtime, reply: EndingReply): Promise<ReplyVerdict> {
  const { reviews } = runtime.memory;
  const { session } = reply;
  if (runtime.workspace.settings.turn.verify === "off") return STANDS;

  // This comes before the first wait, so that no Escape is missed.
  const open = { startedAt: Date.now(), stopping: new AbortController() };
  reviews.set(session, open);

  const { signal } = open.stopping;
  const verdict = await runtime.faults.attempt("the end of a turn", () => reviewReply(runtime, reply, signal));

  if (reviews.get(session) === open) reviews.delete(session);
  return signal.aborted ? STANDS : (verdict ?? STANDS);
}

/** The session's turn ended at this time. If its reply is still under review, the user has pressed Escape. */
export function stopReview(runtime: Runtime, session: string, at: number): void {
  const open = runtime.memory.reviews.get(session);
  if (open && open.startedAt <= at) open.stopping.abort();

  const { review } = stateOf(runtime, session);
  if (review && review.startedAt <= at) review.hasEnded = true;
}

async function reviewReply(runtime: Runtime, reply: EndingReply, signal: AbortSignal): Promise<ReplyVerdict> {
  const { memory, workspace } = runtime;
  const { session, text, timing } = reply;
  const state = stateOf(runtime, session);

  // A subagent's answer is judged by its delegation.
  if ((await parentOf(runtime, session)) !== null || runOfChild(memory.runs, session)) return STANDS;

  state.review ??= newTurnReview(Date.now());
  const { review } = state;
  review.isRoundUnsure = false;

  const isMidTurn = timing === "unsure" && (state.openCalls.length > 0 || leadsToCall(text));
  if (review.isRelay || isMidTurn) return STANDS;

  // A subagent in the background is still changing files, and its end will wake this session again.
  const runsCheck = workspace.settings.turn.verify === "always" && runsMadeBy(memory.runs, session).length === 0;
  const mayAct = runsCheck || claimsIn(text).length > 0;
  if (!mayAct || (await reply.hasCalls?.())) return STANDS;

  const canSendBack = timing !== "over";
  const checked = runsCheck ? await reviewByCheck(runtime, session, review, { canSendBack, signal }) : STANDS;
  review.isRoundUnsure = checked.kind === "sendBack" && timing === "unsure";
  if (checked.kind === "sendBack" || signal.aborted) return checked;

  const claimed = await reviewClaims(runtime, session, review, {
    text,
    canSendBack: canSendBack && checked === STANDS,
  });
  return checked.kind === "fails" ? checked : claimed;
}
