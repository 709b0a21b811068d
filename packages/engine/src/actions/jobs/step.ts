import type { Outcome as DelegationOutcome } from "@idumb/delegation";
import {
  claimRefusal,
  newReviewProgress,
  prepareStep,
  reviewAnswer,
  type StepAnswer,
  startStep,
  TaskLedger,
  taskBeforeStep,
} from "@idumb/workflow";
import type { Context, JobRequest } from "../context.js";
import { activate } from "../tasks/board.js";
import { noteStatusChange } from "../tasks/history.js";
import { failureOf } from "./faults.js";
import type { JobReview, JobStart, RunningStep } from "./types.js";

export async function beginStep(context: Context, request: Extract<JobRequest, { kind: "step" }>): Promise<JobStart> {
  const { step, task: number, words } = request;

  const claim = claimRefusal(context, number);
  if (claim) throw claim;

  const chat = await context.readChat?.();
  const { job, brief } = await prepareStep(context, step, number, { words, chat });

  // An earlier attempt may have been killed in mid-call. If git fails now, the commit tries again and reports it.
  await new TaskLedger(context.workspace, number).recover().catch(() => {});
  const change = await startStep(context, job);

  // A checkpoint marks the end of a message, and this message ends only when the step has.
  await noteStatusChange({ ...context, timeline: undefined }, change);
  await activate(context, number, step === "implement");

  return {
    job: { kind: "step", ...job, progress: newReviewProgress() },
    brief,
    record: { step, task: number, before: taskBeforeStep(job) },
  };
}

export async function reviewStep(
  context: Context,
  job: RunningStep,
  outcome: DelegationOutcome,
  changedFiles: number,
): Promise<JobReview> {
  const answer = answerOf(outcome);
  await new TaskLedger(context.workspace, job.task.number).claim(answer.artifactPaths);

  const { again, refusal } = await reviewAnswer(context, job, answer, changedFiles);
  if (refusal) return { failure: failureOf(refusal) };

  return again ? { again } : {};
}

/** The parts of a subagent's return that the workflow acts on. */
export function answerOf({ status, code, summary, value }: DelegationOutcome): StepAnswer {
  // Models put `phases_completed` beside `metadata` as well as inside it.
  const misplaced = value && "phases_completed" in value ? value.phases_completed : undefined;

  return {
    status,
    code,
    summary,
    artifactPaths: value?.artifacts?.map(({ path }) => path) ?? [],
    phasesCompleted: value?.metadata?.phases_completed ?? misplaced,
  };
}
