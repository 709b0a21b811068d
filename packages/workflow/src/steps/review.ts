import { Refusal } from "@idumb/core";
import { TaskLedger } from "../commit/index.js";
import { judgeCompletion } from "../completion/judge.js";
import type { WorkflowContext } from "../context.js";
import { firstUnfinished } from "../todo/progress.js";
import type { Phase } from "../todo/types.js";
import { artifactsOf } from "./artifacts.js";
import type { StepAnswer, StepJob } from "./table.js";

const MAX_STALLED_ROUNDS = 3;
/** Even an agent that makes steady progress is stopped somewhere. */
const MAX_ROUNDS = 30;
/** How often a step waits out the time limit of its check, the run before the work included. */
const MAX_TIMEOUTS = 2;

/** What the reviews of one step's answers have found so far. It is plain data, which `reviewAnswer` updates. */
export interface ReviewProgress {
  /** How often the agent was sent back, in all and since it last got further. */
  rounds: number;
  stalledRounds: number;
  /** The most finished phases, subtasks and changed files that an answer has shown. */
  bestScore: number;
  /** What the check said, once it has let the task through. */
  verifiedSentence?: string | undefined;
  /** What the check printed, while it fails. */
  checkOutput: string;
  /** How often the check has run out of time. */
  timeouts?: number;
}

/** `again` goes back to the agent, and `refusal` ends the step. With neither, the answer stands. */
export interface Review {
  again?: string | undefined;
  refusal?: Refusal | undefined;
}

export function newReviewProgress(): ReviewProgress {
  return { rounds: 0, stalledRounds: 0, bestScore: -1, checkOutput: "" };
}

/** Judges one answer of a step's agent. `changedFiles` counts the files that it has changed since the step began. */
export async function reviewAnswer(
  context: WorkflowContext,
  job: StepJob & { progress: ReviewProgress },
  answer: StepAnswer,
  changedFiles: number,
): Promise<Review> {
  const { board } = context;
  const isImplementing = job.step === "implement";

  if (isImplementing) await markReportedPhases(context, job.task.number, answer.phasesCompleted);
  if (answer.status === "failure") return {};

  const task = await board.get(job.task.number);
  const plan = isImplementing ? await board.planOf(task) : undefined;
  const phases = plan?.phases ?? [];

  let refusal: Refusal | undefined;
  if (answer.status === "success") {
    refusal = isImplementing ? await checkWork(context, job, job.progress) : checkArtifact(context, job, answer);
    if (!refusal) return {};

    // The agent can do nothing about a missing program, or about a check that the user stopped.
    if (refusal.code === "TOOL_UNAVAILABLE" || refusal.code === "INTERRUPTED") return { refusal };
    if ((job.progress.timeouts ?? 0) >= MAX_TIMEOUTS) return { refusal };
  }

  // Changed files count as progress only in work that the agent itself calls unfinished.
  const finished = [...phases, ...task.subtasks].filter(({ status }) => status === "completed");
  const score = finished.length + (refusal ? 0 : changedFiles);
  if (!countRound(job.progress, score)) return { refusal };

  const why = refusal ? `sent back (${refusal.code})` : "not finished yet";
  context.onStage?.(`Task ${task.number}: ${why}, so round ${job.progress.rounds + 1} begins.`);

  return { again: `${refusal?.message ?? requestToGoOn(phases)}\nEnd with your JSON return again.` };
}

/** Counts one more round, and says whether the agent may have it. */
function countRound(progress: ReviewProgress, score: number): boolean {
  progress.rounds++;
  progress.stalledRounds = score > progress.bestScore ? 1 : progress.stalledRounds + 1;
  progress.bestScore = Math.max(progress.bestScore, score);

  return progress.stalledRounds <= MAX_STALLED_ROUNDS && progress.rounds <= MAX_ROUNDS;
}

function requestToGoOn(phases: readonly Phase[]): string {
  const next = firstUnfinished(phases);

  return `The task is not finished. Go on${next ? ` with phase ${next.number}` : ""}.`;
}

function checkArtifact({ workspace }: WorkflowContext, job: StepJob, answer: StepAnswer): Refusal | undefined {
  if (artifactsOf(workspace.root, job, answer).length > 0) return undefined;

  return new Refusal("FILE_NOT_FOUND", `${job.path} is missing or empty.`, "Write it.");
}

async function checkWork(
  context: WorkflowContext,
  job: StepJob,
  progress: ReviewProgress,
): Promise<Refusal | undefined> {
  const task = await context.board.get(job.task.number);
  const ledger = new TaskLedger(context.workspace, task.number);

  // A check may format the task's files, and that must not count as an edit by the user.
  const { own } = await ledger.survey();
  const verdict = await judgeCompletion(context, task, "step");
  await ledger.absorb(own);

  if (verdict.kind === "refused") {
    if (verdict.isTimeout) {
      const { timedOutBefore } = await ledger.notes();
      progress.timeouts = (progress.timeouts ?? (timedOutBefore ? 1 : 0)) + 1;
    }

    // No check runs over open subtasks, so the output of the last one still stands.
    if (verdict.refusal.code !== "BROKEN_LINK") progress.checkOutput = verdict.output;
    return verdict.refusal;
  }

  progress.checkOutput = "";
  progress.verifiedSentence = verdict.sentence;
  return undefined;
}

async function markReportedPhases({ board }: WorkflowContext, number: number, reported: unknown): Promise<void> {
  const plan = await board.planOf(await board.get(number));
  const isReported = (phase: Phase, index: number): boolean =>
    Array.isArray(reported) ? reported.map(String).includes(phase.number) : index < Number(reported);

  const done = plan?.phases.filter(isReported) ?? [];
  if (done.length === 0) return;

  const phases = Object.fromEntries(done.map((phase) => [phase.number, "completed"]));
  await board.change(number, { by: "agent", phases });
}
