import { excerpt, maskSecrets } from "@idumb/core";
import { type Failure, type Outcome, statusOf } from "@idumb/delegation";
import { endJob } from "../actions/jobs.js";
import { abandonCalls } from "../calls/tracking-end.js";
import { markPassedCheck } from "../checkpoints/timeline.js";
import { inTurn } from "../memory.js";
import { journal, type Runtime, stateOf } from "../runtime.js";
import { announceWarnings, receiptFor } from "./receipt.js";
import { controlOf, jobContextOf, outcomeOfFailure, saveRun, textSoFar } from "./records.js";
import { filesOf, type Run, withDescendants } from "./run.js";

const MAX_RECORDED_FILES = 100;

export const STOPPED_BY_USER: Failure = {
  kind: "interrupted",
  cause: "The user stopped it, or the agent above it was stopped.",
};

export interface Ending {
  /** Why the child gave no answer. Without it, the answer that was last reviewed stands. */
  failure?: Failure | undefined;
  /** The host will not store the result, so iDumb keeps it: see `storedResults`. */
  keepsResult?: boolean;
}

/** Ends a run, and gives the text for its caller. Only the first call counts: later ones get the same text. */
export function endRun(runtime: Runtime, run: Run, ending: Ending): Promise<string> {
  const control = controlOf(runtime, run);

  control.ending ??= conclude(runtime, run, ending).finally(() => forgetRun(runtime, run));
  return control.ending;
}

/** Stops a run's child and all below it, and ends their runs. The caller's next message waits for that. */
export function stopRun(runtime: Runtime, run: Run, why: Failure): void {
  if (run.stopped) return;
  const { host, memory, faults } = runtime;

  const tree = withDescendants(memory.runs, run);
  const controls = tree.map((one) => controlOf(runtime, one));
  const wasEnding = controls[0]?.ending !== undefined;
  for (const one of tree) {
    one.stopped ??= one === run ? why : { kind: "interrupted", cause: "The agent above it was stopped." };
  }
  for (const { stopping } of controls) stopping.abort();

  const stop = async (): Promise<void> => {
    const children = tree.flatMap(({ record }) => record.childSession ?? []);
    await Promise.all(children.map((child) => faults.attempt("delegation", () => host.interrupt(child))));

    const [result = ""] = await Promise.all(tree.map((one, at) => controls[at]?.ending ?? endRun(runtime, one, {})));
    await host.delegationStopped({ record: run.record, why, result, isCallerUnaware: run.isBackground && !wasEnding });
  };
  const stopping = faults.attempt("delegation", stop);
  faults.inBackground("delegation", () => inTurn(memory, stopsQueue(run.record.session), () => stopping));
}

/** Waits until the runs that a session made, and that were stopped, have ended. */
export async function stopsSettled({ memory }: Runtime, session: string): Promise<void> {
  await memory.queues.get(stopsQueue(session));
}

export function forgetRun({ memory }: Runtime, run: Run): void {
  memory.runs = memory.runs.filter((other) => other !== run);
  memory.controls.delete(run.record.id);
}

async function conclude(runtime: Runtime, run: Run, ending: Ending): Promise<string> {
  const { host, faults } = runtime;
  const { record } = run;

  const outcome = await outcomeOf(runtime, run, run.stopped ?? ending.failure);
  const { status, code, summary } = outcome;
  // A child that was taken over is still at work, and its open calls are the next run's.
  const workers = run.isTakenOver ? [] : run.workers;
  await faults.attempt("delegation", () => Promise.all(workers.map((id) => abandonCalls(runtime, id, Date.now()))));

  const wrapped = host.wrapResult({
    child: record.childSession ?? "",
    text: outcome.text,
    isError: status === "failure",
  });
  const receipt = await faults.attempt("delegation", () => receiptFor(runtime, run, outcome));
  const report = await faults.attempt("the workflow", () => endJobOf(runtime, run, outcome));
  const text = [wrapped, receipt?.text, report].filter(Boolean).join("\n");

  const { lastCheck } = run;
  if (lastCheck?.result === "passed" && !lastCheck.isOutdated && !run.isBackground) {
    await faults.attempt("checkpoints", () => markPassedCheck(runtime, record.session, lastCheck));
  }

  // A host keeps only its own error for a call that it has failed, so iDumb's result is kept to put in its place.
  const hasNoAnswer = record.childSession !== undefined && !outcome.value && status !== "success";
  const isKept = !run.isTakenOver && (hasNoAnswer || run.isBackground || ending.keepsResult);
  const files = filesOf(run).slice(0, MAX_RECORDED_FILES);
  Object.assign(record, { status, code, summary: maskSecrets(summary), files, lateResult: isKept ? text : undefined });
  if (receipt?.warnings.length) record.warnings = receipt.warnings;
  await faults.attempt("delegation", () => saveRun(runtime, run));

  const message = `${record.caller} > ${record.target} ended: ${statusOf(record)}. ${excerpt(summary, 200)}`;
  await journal(runtime, record.session, { type: "delegation", code, agent: record.caller, message });
  if (code && !outcome.value && status !== "interrupted") {
    host.notify(`${code}: ${record.target}: ${excerpt(summary, 200)}`, "warning");
  }
  await announceWarnings(runtime, record);
  return text;
}

async function outcomeOf(runtime: Runtime, run: Run, failure: Failure | undefined): Promise<Outcome> {
  if (run.outcome && !failure) return run.outcome;

  const ownText = await textSoFar(runtime, run.record);
  return outcomeOfFailure(runtime, run.record, failure ?? { kind: "empty" }, ownText);
}

/** Records how the run's job ended, and tells the user. Gives what the caller's model is told. */
async function endJobOf(runtime: Runtime, run: Run, outcome: Outcome): Promise<string | undefined> {
  if (!run.job) return undefined;

  const { forModel, forUser, toast, isSuccess } = await endJob(await jobContextOf(runtime, run), run.job, outcome);
  if (toast) runtime.host.notify(toast.message, toast.isWarning ? "warning" : "info");
  if (forUser) stateOf(runtime, run.record.session).waitingAnswers.push(forUser);
  runtime.host.jobEnded?.({ isSuccess, text: forUser ?? toast?.message ?? "" });

  return forModel;
}

function stopsQueue(session: string): string {
  return `stops ${session}`;
}
