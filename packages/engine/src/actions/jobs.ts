import type { Delegation, Workspace } from "@idumb/core";
import type { Outcome as DelegationOutcome } from "@idumb/delegation";
import { recordBaseline, TaskLedger } from "@idumb/workflow";
import type { Context, JobRequest } from "./context.js";
import { beginDiagnosis, endDiagnosis, reviewDiagnosis } from "./jobs/diagnosis.js";
import { asRefusal, failureOf } from "./jobs/faults.js";
import { beginProposals, endProposals, reviewProposals } from "./jobs/rule-proposals.js";
import { answerOf, beginStep, reviewStep } from "./jobs/step.js";
import { endStep, recordFailure } from "./jobs/step-ending.js";
import type { Job, JobEnd, JobReview, JobStart } from "./jobs/types.js";

export type { Job } from "./jobs/types.js";

/** Starts the work that a command of the user's asked for. Throws an IdumbError or a Refusal if it cannot begin. */
export function beginJob(context: Context, request: JobRequest): Promise<JobStart> {
  if (request.kind === "rules") return beginProposals(context, request);
  return request.kind === "step" ? beginStep(context, request) : beginDiagnosis(context);
}

/** Runs the project's check before an implementation begins, which may take minutes. Other jobs need none. */
export async function prepareJobCheck(context: Context, job: Job): Promise<void> {
  if (job.kind === "step" && job.step === "implement") await recordBaseline(context, job.task);
}

/** Where a job remembers what its sessions changed, so that it commits those files and no others. */
export function ledgerOf(workspace: Workspace, job: Job | undefined): TaskLedger | undefined {
  return job?.kind === "step" ? new TaskLedger(workspace, job.task.number) : undefined;
}

/** Judges one answer of the job's subagent, and updates the job's counters. It never rejects. */
export async function reviewJob(
  context: Context,
  job: Job,
  outcome: DelegationOutcome,
  changedFiles: number,
): Promise<JobReview> {
  try {
    if (job.kind === "step") return await reviewStep(context, job, outcome, changedFiles);
    if (job.kind === "rules") return reviewProposals(job, outcome);
    return await reviewDiagnosis(context, job, outcome);
  } catch (error) {
    // A review that breaks must not let unchecked work through.
    return { failure: failureOf(asRefusal(error)) };
  }
}

/** Stores how the job ended, and gives what to tell the user and the model. It never rejects. */
export async function endJob(context: Context, job: Job, outcome: DelegationOutcome): Promise<JobEnd> {
  try {
    if (job.kind === "step") return await endStep(context, job, answerOf(outcome));
    if (job.kind === "rules") return await endProposals(context, job, outcome);
    return await endDiagnosis(context, outcome);
  } catch (error) {
    return { toast: { message: asRefusal(error).message, isWarning: true }, isSuccess: false };
  }
}

/** Says in TODO.md why a step that an earlier process left running did not finish. */
export async function abandonOrphanedJob(
  context: Context,
  { job }: Delegation,
  outcome: DelegationOutcome,
): Promise<void> {
  if (!job) return;

  const tasks = await context.board.list();
  const task = tasks.find(({ number }) => number === job.task);
  if (task?.status === "in_progress") await recordFailure(context, job.step, job.task, answerOf(outcome));
}
