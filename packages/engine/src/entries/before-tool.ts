import { Refusal } from "@idumb/core";
import { snapshotTodo } from "../actions/tasks/edited-statuses.js";
import { admitCall } from "../budgets/enforce.js";
import { checkIn } from "../calls/checks.js";
import { startTracking } from "../calls/effects.js";
import { type Judgement, judgeToolCall } from "../calls/judgement.js";
import { settle } from "../calls/settlement.js";
import type { ToolCall } from "../calls/tool-call.js";
import { beginRun, routeDelegation } from "../delegation/begin.js";
import { runsProvenBy } from "../rules/passed-runs.js";
import { keepRuledFiles, ruleWatchFor } from "../rules/watch.js";
import { announce, type Runtime, stateOf } from "../runtime.js";
import { takePrecaution } from "../safety/precaution.js";
import { prepareSecrets } from "../secrets/before-call.js";
import type { RealValues } from "../secrets/write-back.js";
import type { OpenCall } from "../session-state.js";
import { escalateLoop, notesOnResult } from "../signals/calls.js";
import { keepOf, type Verdict } from "../verdict.js";
import { keepTests } from "../weakening/watch.js";

export type Decision = Verdict & {
  /** Another agent for a delegation. */
  routedTo?: string | undefined;
  /** The adapter puts these in the place of the masks in the call's arguments, and keeps them from the model. */
  realValues?: RealValues | undefined;
  /** What the model is told after a refusal. */
  notes?: string[] | undefined;
};

/**
 * A tool is about to run. Unless the call is denied, the adapter reports its end to `afterTool`. After an `ask`, it
 * first reports the answer to `userAgreed` or `userDeclined`.
 */
export async function beforeTool(runtime: Runtime, asked: ToolCall): Promise<Decision> {
  const { faults } = runtime;
  stateOf(runtime, asked.session).usedTools = true;

  // This comes before the guards, so that no permit is spent on a call that cannot run.
  const overBudget = await faults.attempt("budgets", () => admitCall(runtime, asked));
  if (overBudget) return refuse(runtime, asked, { watched: undefined }, overBudget);

  const routedTo = await faults.attempt("language routing", () => routeOf(runtime, asked));
  const call = routedTo && asked.use.kind === "delegate" ? { ...asked, use: { ...asked.use, agent: routedTo } } : asked;

  const judgement = await judgeToolCall(runtime, call);
  const verdict = await settle(runtime, call, judgement.verdicts);
  if (verdict.kind === "deny") return refuse(runtime, call, judgement, verdict.refusal);

  const { use } = call;
  const realValues = await faults.attempt("secrets", () => prepareSecrets(runtime, use, judgement.call));
  if (realValues instanceof Refusal) return refuse(runtime, call, judgement, realValues);

  const cannotBegin =
    use.kind === "delegate" && (await faults.attempt("delegation", () => beginRun(runtime, call, use)));
  if (cannotBegin) return refuse(runtime, call, judgement, cannotBegin);

  await open(runtime, call, judgement, verdict);
  return { ...verdict, routedTo, ...(realValues && { realValues }) };
}

async function routeOf(runtime: Runtime, call: ToolCall): Promise<string | undefined> {
  return call.use.kind === "delegate" ? routeDelegation(runtime, call, call.use) : undefined;
}

async function refuse(
  runtime: Runtime,
  call: ToolCall,
  { watched }: Pick<Judgement, "watched">,
  refusal: Refusal,
): Promise<Decision> {
  const { session, agent, job } = call;

  await announce(runtime, refusal, session, agent, call.use);
  if (job) {
    stateOf(runtime, session).waitingAnswers.push(refusal.message);
    runtime.host.jobEnded?.({ isSuccess: false, text: refusal.message });
  }

  if (refusal.code === "LOOP_DETECTED") {
    await runtime.faults.attempt("loops", () => escalateLoop(runtime, call, refusal));
    return { kind: "deny", refusal };
  }

  // An agent can repeat a refused call as well as any other.
  const result = { text: refusal.message, isFailure: true };
  const notes =
    watched && (await runtime.faults.attempt("signals", () => notesOnResult(runtime, session, watched, result)));
  return { kind: "deny", refusal, notes };
}

/** Remembers what `afterTool` will need to know of the time before the call. */
async function open(runtime: Runtime, toolCall: ToolCall, judgement: Judgement, verdict: Verdict): Promise<void> {
  const { session, id, agent, use } = toolCall;
  const { call, watched, sweep, isRepeat = false } = judgement;

  const opened: OpenCall = {
    id,
    agent,
    use,
    startedAt: Date.now(),
    watched,
    sweep,
    question: verdict.kind === "ask" ? { code: verdict.refusal.code, reason: verdict.refusal.reason } : undefined,
    isTracked: false,
    todoBefore: call && (await runtime.faults.attempt("TODO.md", () => snapshotTodo(runtime, call.acts))),
  };
  stateOf(runtime, session).openCalls.push(opened);

  if (!call) return;
  opened.check = await runtime.faults.attempt("checks", () => checkIn(runtime, use, call));
  opened.proves = await runtime.faults.attempt("required runs", () => runsProvenBy(use, judgement));
  opened.ruleWatch = await runtime.faults.attempt("rules", () => ruleWatchFor(runtime, toolCall, judgement));
  await runtime.faults.attempt("change tracking", () => startTracking(runtime, session, opened, call, isRepeat));
  await runtime.faults.attempt("saved copies", () => takePrecaution(runtime, session, opened, call, keepOf(verdict)));
  await runtime.faults.attempt("rules", () => keepRuledFiles(runtime, session, opened));
  await runtime.faults.attempt("weakened tests", () => keepTests(runtime, session, opened, call));
}
