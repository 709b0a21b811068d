import { Refusal } from "@idumb/core";
import { isWaived } from "../level.js";
import { applyPermits, noteStopped } from "../permits/apply.js";
import { journal, type Runtime } from "../runtime.js";
import { saveCopy } from "../safety/saving.js";
import { isObjection, lifted, type Objection, objectionsHeard, strictest, type Verdict } from "../verdict.js";
import { callLabel } from "./label.js";
import type { ToolCall } from "./tool-call.js";

const HOW_TO_ALLOW = "If the user wants this very call, they can run /idumb:allow, and you can then repeat it.";

/** Turns the guards' verdicts into what happens to a call, and saves what is to be saved before it runs unasked. */
export async function settle(runtime: Runtime, call: ToolCall, judged: Verdict[]): Promise<Verdict> {
  const verdict = strictest(judged);
  if (verdict.kind === "allow") return verdict;

  if (verdict.kind === "save") {
    const refusal = await saveCopy(runtime, call, verdict.keep);
    return refusal ? resolve(runtime, call, [{ kind: "ask", refusal }]) : verdict;
  }
  return resolve(runtime, call, judged);
}

/** Counts the level and the user's permits against objections. What they let through runs even if saving fails. */
async function resolve(runtime: Runtime, call: ToolCall, judged: Verdict[]): Promise<Verdict> {
  const { workspace, faults, host } = runtime;

  const first = strictest(judged);
  const isObserved =
    isObjection(first) && (await isWaived(workspace, first.refusal, call.session, call.agent, call.use));
  const verdicts = isObserved
    ? judged.map(lifted)
    : ((await faults.attempt("/idumb:allow", () => applyPermits(runtime, call, judged))) ?? judged);

  const verdict = strictest(verdicts);
  if (isObjection(verdict)) return raise(runtime, call, verdict, objectionsHeard(verdicts));

  const failure = verdict.kind === "save" && (await saveCopy(runtime, call, verdict.keep));
  if (failure) host.notify(failure.reason, "warning");
  return verdict;
}

/** Records an objection that stands. A question that cannot be put to the user is a refusal. */
export async function raise(
  runtime: Runtime,
  call: ToolCall,
  objection: Objection,
  heard: readonly Objection[] = [objection],
): Promise<Objection> {
  const { session, agent, job, canAsk = true } = call;
  const { code, reason, next } = objection.refusal;

  if (!job) await runtime.faults.attempt("/idumb:allow", () => noteStopped(runtime, call, heard));
  if (objection.kind === "deny") return objection;

  const refusal = new Refusal(code, reason, `${next} ${HOW_TO_ALLOW}`);
  const isPossible = canAsk === true || (canAsk !== false && heard.every((one) => canAsk.includes(one.refusal.code)));
  if (!isPossible) return { ...objection, kind: "deny", refusal };

  const command = callLabel(runtime.workspace, call.use);
  await journal(runtime, session, { type: "question", code, agent, command, message: reason });
  return { ...objection, refusal };
}
