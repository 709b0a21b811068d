import { setTimeout as sleep } from "node:timers/promises";
import {
  checkReturn,
  type Failure,
  failedOutcome,
  type Outcome,
  proseOutcome,
  repairRequest,
  returnOutcome,
} from "@idumb/delegation";
import { isWaived } from "../../actions/observe.js";
import { ABORTED, lastText } from "../../host/messages.js";
import { textSince } from "../../host/tasks.js";
import type { Runtime } from "../../runtime.js";
import { type Run, stopCause } from "./runs.js";

export const BY_THE_USER: Failure = {
  kind: "interrupted",
  cause: "The user stopped it, or the agent above it was stopped.",
};

/** The outcome of a run that did not come back with an answer. */
export async function failureOf(runtime: Runtime, { record }: Pick<Run, "record">, failure: Failure): Promise<Outcome> {
  const child = record.childSession;
  const said = child && (await textSince(runtime.client, child, record.createdAt).catch(() => ""));
  const cause = child ? runtime.sessions.get(child).get(stopCause) : {};
  const why = cause.failure ?? failure;
  cause.failure = undefined;
  return failedOutcome(record, why, said ?? "");
}

/** Checks the child's answer, and sends it back for as long as it is invalid or a feature's review asks. */
export async function outcomeOf(runtime: Runtime, run: Run, first: string): Promise<Outcome> {
  const { record } = run;
  const { root, settings } = runtime.workspace;
  let repairs = settings.delegation.repairAttempts;
  for (let answer: string | Failure = first; ; ) {
    if (run.stopped || typeof answer !== "string") return failureOf(runtime, run, run.stopped ?? (answer as Failure));
    const verdict = checkReturn(answer, { id: record.id, isRequired: run.needsReturn, root });
    if (verdict.kind === "empty") return failureOf(runtime, run, verdict);
    if (verdict.kind === "invalid") {
      // A workflow command acts on the return, so it needs a valid one at every level.
      const fault = { code: verdict.code, reason: verdict.faults.join(" ") };
      if (!run.brief && (await isWaived(runtime.workspace, fault, record.session, record.target)))
        return proseOutcome(answer);
      if (repairs-- <= 0) return failedOutcome(record, verdict, answer);
      answer = await sendBack(runtime, run, repairRequest(record.id, verdict.faults));
      continue;
    }
    const outcome = verdict.kind === "valid" ? returnOutcome(verdict.value, verdict.prose) : proseOutcome(answer);
    const review = await reviewOf(runtime, run, outcome);
    if (typeof review !== "string" && !run.stopped) return review;
    repairs = settings.delegation.repairAttempts;
    if (!run.stopped) answer = await sendBack(runtime, run, review as string);
  }
}

async function reviewOf(runtime: Runtime, run: Run, outcome: Outcome): Promise<Outcome | string> {
  run.isReviewed = true;
  try {
    return (await runtime.features.first("reviewReturn", run, outcome)) ?? outcome;
  } finally {
    run.isReviewed = false;
  }
}

async function sendBack({ client }: Runtime, run: Run, text: string): Promise<string | Failure> {
  const child = run.child as string;
  // Without `agent`, the child would go on as the default agent, with that agent's rights.
  const asking = client.prompt(child, { agent: run.record.target, model: run.model, parts: [{ type: "text", text }] });
  let reply: Awaited<typeof asking> | undefined;
  try {
    // An abort that arrives before the prompt has started stops nothing, so it is repeated.
    while (!reply) {
      reply = await Promise.race([asking, sleep(100, undefined)]);
      if (!reply && run.stopped) await client.abort(child);
    }
  } catch (error) {
    return { kind: "error", message: String(error) };
  }
  const { error } = reply.info;
  if (error)
    return error.name === ABORTED ? BY_THE_USER : { kind: "error", message: error.data?.message ?? error.name };
  return lastText(reply.parts);
}
