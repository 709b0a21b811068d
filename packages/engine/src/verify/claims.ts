// Sends a reply back, once, when the record does not bear out its claim that a check passes.

import { escapeMarkers, excerpt, frame, Refusal, SessionChecks } from "@idumb/core";
import { claimsIn, type Doubt, judgeClaims } from "@idumb/enforcement";
import { isWaived } from "../level.js";
import { journal, type Runtime, recordWarning, stateOf } from "../runtime.js";
import { someOf } from "../some-of.js";
import { recentCallsOf, sourceChangesOf, unknownWorkOf } from "./record.js";
import { type ReplyVerdict, STANDS, type TurnReview } from "./state.js";

const CLAIMED = {
  test: "the tests pass",
  build: "the build succeeds",
  types: "the types check",
  any: "the checks pass",
};
const RUN = { test: "test run", build: "build", types: "type check", any: "check" };
const NEXT = "Run the check now and report what it shows, or correct your reply to say what you have not verified.";

export async function reviewClaims(
  runtime: Runtime,
  session: string,
  review: TurnReview,
  reply: { text: string; canSendBack: boolean },
): Promise<ReplyVerdict> {
  if (review.claim === "reported") return STANDS;

  const doubts = await doubtsAbout(runtime, session, reply.text);
  if (doubts.length === 0) return STANDS;

  const { agent } = stateOf(runtime, session);
  const refusal = new Refusal("UNVERIFIED_CLAIM", doubts.map(factsOf).join(" "), NEXT);
  const { code, reason } = refusal;

  if (await isWaived(runtime.workspace, refusal, session, agent)) {
    review.claim = "reported";
    return STANDS;
  }

  if (review.claim === "sentBack" || !reply.canSendBack) {
    review.claim = "reported";
    runtime.host.notify(`${code}: ${excerpt(reason, 300)}`, "warning");
    await recordWarning(runtime, session, code, reason);
    return STANDS;
  }

  review.claim = "sentBack";
  await journal(runtime, session, { type: "refusal", code, agent, message: reason });

  const quote = `You wrote: ${JSON.stringify(excerpt(doubts[0]?.claim.quote ?? "", 160))}`;
  const text = frame("NOTE", escapeMarkers(`${refusal.message}\n${quote}`));
  return { kind: "sendBack", text, title: `${code}: iDumb sent the reply back. ${excerpt(reason, 300)}` };
}

async function doubtsAbout(runtime: Runtime, session: string, reply: string): Promise<Doubt[]> {
  const claims = claimsIn(reply);
  if (claims.length === 0) return [];

  const checks = await new SessionChecks(runtime.workspace.storage, session).read();
  const record = { checks, ...(await sourceChangesOf(runtime, session, "certain")) };
  if (judgeClaims(claims, { ...record, otherRuns: [] }).length === 0) return [];

  // The history is fetched only for a claim that would otherwise be sent back.
  const recorded = new Set(checks.map(({ command }) => command.trim()));
  const calls = await recentCallsOf(runtime, session);
  const otherRuns = calls
    .filter(({ use, isFailure }) => !isFailure && !(use.kind === "shell" && recorded.has(use.command.trim())))
    .map(({ use, at }) => ({ command: unknownWorkOf(runtime, use), at }));

  return judgeClaims(claims, { ...record, otherRuns });
}

function factsOf(doubt: Doubt): string {
  const { kind } = doubt.claim;
  const said = `The reply says that ${CLAIMED[kind]}`;
  if (doubt.why === "never") return `${said}, but this session has no ${RUN[kind]} on record.`;

  const { command, result, summary } = doubt.run;
  const run = `\`${excerpt(command, 120)}\``;
  const failed = summary ? `failed (${summary})` : "failed";
  if (doubt.why === "failed") return `${said}, but ${run} ${failed} when it last ran.`;

  const changed = `${someOf(doubt.files)} changed`;
  if (result === "failed") return `${said}, but ${run} ${failed}, and has not run again since ${changed}.`;
  return `${said}, but ${changed} after ${run} last ran.`;
}
