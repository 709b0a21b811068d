import { escapeMarkers, excerpt, failedAssertion, frame } from "@idumb/core";
import { abandonStep, commitStep, finishStep, type StepAnswer, type StepCommit } from "@idumb/workflow";
import { breachesToLeaveOut } from "../../rules/commits.js";
import { subjectJudge } from "../../rules/step-subject.js";
import type { Context } from "../context.js";
import { lineOf } from "../tasks/board.js";
import { noteStatusChange } from "../tasks/history.js";
import { asRefusal } from "./faults.js";
import { resultOf, type StepResult } from "./step-result.js";
import type { JobEnd, RunningStep } from "./types.js";

const MAX_CHECK_LINES = 12;
const MAX_NAMED_FILES = 40;

interface Report {
  headline: string;
  details: string[];
  isSuccess: boolean;
  result?: StepResult;
}

/** Stores how a step ended, commits its files if it succeeded, and words that for the user and the model. */
export async function endStep(context: Context, job: RunningStep, answer: StepAnswer): Promise<JobEnd> {
  const { headline, details, isSuccess, result } = await recordEnding(context, job, answer);
  const { verifiedSentence, checkOutput } = job.progress;

  const lines = verifiedSentence ? [headline, verifiedSentence, ...details] : [headline, ...details];
  const text = [...lines, ...(result?.lines ?? [])].join("\n");
  const forModel = frame(
    "WORKFLOW",
    `${escapeMarkers(text)}\nTell the user this, and do no more on the task yourself.`,
  );

  // No message can follow once the user has stopped the turn, so the toast must say it all.
  if (answer.status === "interrupted") return { forModel, toast: { message: text, isWarning: true }, isSuccess };

  const forUser = [text, ...checkLines(checkOutput)].join("\n");
  return {
    forModel,
    forUser,
    toast: { message: headline, isWarning: !isSuccess || result?.hasGaps === true },
    isSuccess,
  };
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
  const result = await resultOf(context, job, change.artifacts);
  if (!context.workspace.settings.workflow.autoCommit) return { headline, details, isSuccess: true, result };

  const judgeSubject = await subjectJudge(context);
  const findBreaches = (paths: string[]): Promise<Map<string, string>> => breachesToLeaveOut(context, paths);
  const committed = await commitStep(context, job, change, answer.summary, judgeSubject, findBreaches);

  details.push(...(await noteCommit(context, job, committed)), ...(committed.breaches ?? []).slice(0, MAX_NAMED_FILES));
  if (committed.leftOut.length > 0) {
    details.push(`Left out, since you or other work may have changed them: ${listed(committed.leftOut)}`);
  }
  if (committed.inSubmodules.length > 0) {
    details.push(`Left out, since a submodule has commits of its own: ${listed(committed.inSubmodules)}`);
  }
  if (committed.generated.length > 0) {
    details.push(`Left out, since a tool made them and they belong in .gitignore: ${listed(committed.generated)}`);
  }
  if (committed.stillStaged?.length) details.push(`Still staged, and not committed: ${listed(committed.stillStaged)}`);

  return { headline, details, isSuccess: !committed.refusal, result };
}

/** Writes a commit, or its refusal, into the journal. Gives the lines that tell the user of it. */
async function noteCommit(
  { workspace, lineage }: Context,
  { folder }: RunningStep,
  { commit, refusal, paths }: StepCommit,
): Promise<string[]> {
  if (refusal) {
    await workspace.note(lineage[0], { type: "refusal", code: refusal.code, message: refusal.reason });
    return [refusal.message, `The task's files: ${listed(paths)}`];
  }
  if (!commit) return ["There was nothing to commit."];

  const opening = `Committed ${commit.hash.slice(0, 10)}`;
  await workspace.note(lineage[0], { type: "commit", message: `${opening}: ${listed(commit.files)}` });

  // The user looks for their code, so the task's own records come last, and without their long folder.
  const isRecord = (path: string): boolean => path.startsWith(".opencode/specs/") || path === "TODO.md";
  const code = commit.files.filter((path) => !isRecord(path));
  const records = commit.files.filter(isRecord).map((path) => path.replace(`${folder}/`, "…/"));
  return [`${opening}: ${listed([...code, ...records])}`];
}

/** The assertion that failed, or else the end of the output. A runner's last lines are mostly totals. */
function checkLines(output: string): string[] {
  const assertion = failedAssertion(output);
  if (assertion.length > 0) return ["The last check failed with:", ...assertion.map(indented)];

  const lines = output.split("\n").filter((line) => line.trim());
  return lines.length > 0 ? ["The last check ended:", ...lines.slice(-MAX_CHECK_LINES).map(indented)] : [];
}

function indented(line: string): string {
  return `  ${excerpt(line, 200)}`;
}

function listed(paths: readonly string[]): string {
  const named = paths.slice(0, MAX_NAMED_FILES).join(", ");

  return paths.length > MAX_NAMED_FILES ? `${named} and ${paths.length - MAX_NAMED_FILES} more` : named;
}
