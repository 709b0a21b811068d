import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { excerpt, maskSecrets } from "@idumb/core";
import type { ChangeResult, TaskChange } from "../board/types.js";
import { recordCompletion } from "../completion/judge.js";
import type { WorkflowContext } from "../context.js";
import type { Artifact } from "../todo/types.js";
import { artifactsOf } from "./artifacts.js";
import { keepCompletedPhases } from "./revision.js";
import { LAST_ATTEMPT, STEPS, type StepAnswer, type StepJob } from "./table.js";

/** Gives the task the status that the step leads to, and links what the step wrote. */
export async function finishStep(
  context: WorkflowContext,
  job: StepJob,
  answer: StepAnswer,
): Promise<ChangeResult & { artifacts: Artifact[] }> {
  const { number } = job.task;
  const artifacts = artifactsOf(context.workspace.root, job, answer);
  const change: TaskChange = { by: "agent", status: STEPS[job.step].doneStatus, artifacts };

  const plan = artifacts.findLast(({ kind }) => kind === "plan");
  if (plan) await settlePlan(context, job, plan.path);

  const isCompleted = change.status === "completed";
  const result = isCompleted
    ? await recordCompletion(context, number, change)
    : await context.board.change(number, change);
  return { ...result, artifacts };
}

async function settlePlan({ workspace }: WorkflowContext, { earlierPlan }: StepJob, path: string): Promise<void> {
  const file = join(workspace.root, path);
  const written = await readFile(file, "utf8");

  const settled = keepCompletedPhases(earlierPlan?.text ?? "", written);
  if (settled !== written) await writeFile(file, settled);
}

/** Leaves a truthful status after a step that did not succeed: in progress if it was interrupted, or else blocked. */
export async function abandonStep(
  { board }: WorkflowContext,
  step: string,
  number: number,
  { status, code, summary }: StepAnswer,
): Promise<ChangeResult & { reason: string }> {
  const ending = code ? `with ${code}` : "unfinished";
  const reason = excerpt(maskSecrets(`/${step} ended ${ending}: ${summary}`), 280);

  const change = status === "interrupted" ? { fields: { [LAST_ATTEMPT]: reason } } : { status: "blocked", reason };
  const result = await board.change(number, { by: "agent", ...change });
  return { ...result, reason };
}
