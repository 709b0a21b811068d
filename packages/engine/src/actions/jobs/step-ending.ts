import { escapeMarkers, excerpt, frame } from "@idumb/core";
import { abandonStep, commitStep, finishStep, type StepAnswer, type StepCommit } from "@idumb/workflow";
import { breachesToLeaveOut } from "../../rules/commits.js";
import { subjectJudge } from "../../rules/step-subject.js";
import type { Context } from "../context.js";
import { lineOf } from "../tasks/board.js";
import { noteStatusChange } from "../tasks/history.js";
import { asRefusal } from "./faults.js";
import type { JobEnd, RunningStep } from "./types.js";

const MAX_CHECK_LINES = 12;
const MAX_NAMED_FILES = 40;

interface Report {
  headline: string;
  details: string[];
  isSuccess: boolean;
}

/** Stores how a step ended, commits its files if it succeeded, and words that for the user and the model. */
export async function endStep(context: Context, job: RunningStep, answer: StepAnswer): Promise<JobEnd> {
  const { headline, details, isSuccess } = await recordEnding(context, job, answer);
  const { verifiedSentence, checkOutput } = job.progress;

  const lines = verifiedSentence ? [headline, verifiedSentence, ...details] : [headline, ...details];
  const text = lines.join("\n");
  const forModel = frame(
    "WORKFLOW",
    `${escapeMarkers(text)}\nTell the user this, and do no more on the task yourself.`,
  );

  // No message can follow once the user has stopped the turn, so the toast must say it all.
  if (answer.status === "interrupted") return { forModel, toast: { message: text, isWarning: true }, isSuccess };

  const forUser = [text, ...lastCheckLines(checkOutput)].join("\n");
  return { forModel, forUser, toast: { message: headline, isWarning: !isSuccess }, isSuccess };
}

/** Leaves a truthful status after a step that did not succeed. Nothing is committed. */
export async function recordFailure(
  context: Context,
  step: string,
  number: number,
  answer: StepAnswer,
): Promise<Report> {
  const change = await abandonStep(context, step, number, answer);
  await noteStatusChange(context, change);

  return {
    headline: `Task ${lineOf(change.task)}`,
    details: [change.reason, `Nothing was committed. Run /${step} ${number} to go on.`],
    isSuccess: false,
  };
}

async function recordEnding(context: Context, job: RunningStep, answer: StepAnswer): Promise<Report> {
  try {
    if (answer.status === "success") return await recordSuccess(context, job, answer);
    return await recordFailure(context, job.step, job.task.number, answer);
  } catch (error) {
    return { headline: asRefusal(error).message, details: [], isSuccess: false };
  }
}

async function recordSuccess(context: Context, job: RunningStep, answer: StepAnswer): Promise<Report> {
  const change = await finishStep(context, job, answer);
  await noteStatusChange(context, change);

  const headline = `Task ${lineOf(change.task)}`;
  const details = change.artifacts.map(({ path }) => `Linked ${path}`);
  if (!context.workspace.settings.workflow.autoCommit) return { headline, details, isSuccess: true };

  const judgeSubject = await subjectJudge(context);
  const findBreaches = (paths: string[]): Promise<Map<string, string>> => breachesToLeaveOut(context, paths);
  const committed = await commitStep(context, job, change, answer.summary, judgeSubject, findBreaches);

  details.push(...(await noteCommit(context, committed)), ...(committed.breaches ?? []).slice(0, MAX_NAMED_FILES));
  if (committed.leftOut.length > 0) {
    details.push(`Left out, since you or other work may have changed them: ${listed(committed.leftOut)}`);
  }
  if (committed.inSubmodules.length > 0) {
    details.push(`Left out, since a submodule has commits of its own: ${listed(committed.inSubmodules)}`);
  }

  return { headline, details, isSuccess: !committed.refusal };
}

/** Writes a commit, or its refusal, into the journal. Gives the lines that tell the user of it. */
async function noteCommit({ workspace, lineage }: Context, { commit, refusal, paths }: StepCommit): Promise<string[]> {
  if (refusal) {
    await workspace.note(lineage[0], { type: "refusal", code: refusal.code, message: refusal.reason });
    return [refusal.message, `The task's files: ${listed(paths)}`];
  }
  if (!commit) return ["There was nothing to commit."];

  const message = `Committed ${commit.hash.slice(0, 10)}: ${listed(commit.files)}`;
  await workspace.note(lineage[0], { type: "commit", message });
  return [message];
}

function lastCheckLines(output: string): string[] {
  const lines = output.split("\n").filter((line) => line.trim());
  if (lines.length === 0) return [];

  return ["The last check ended:", ...lines.slice(-MAX_CHECK_LINES).map((line) => `  ${excerpt(line, 200)}`)];
}

function listed(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_NAMED_FILES).join(", ");

  return paths.length > MAX_NAMED_FILES ? `${named} and ${paths.length - MAX_NAMED_FILES} more` : named;
}
