import { excerpt, maskSecrets } from "@idumb/core";
import type { ChangeResult, TaskChange } from "../board/types.js";
import { recordCompletion } from "../completion/judge.js";
import type { WorkflowContext } from "../context.js";
import type { Artifact } from "../todo/types.js";
import { artifactsOf } from "./artifacts.js";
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

  const isCompleted = change.status === "completed";
  const result = isCompleted
    ? await recordCompletion(context, number, change)
    : await context.board.change(number, change);
  return { ...result, artifacts };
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
