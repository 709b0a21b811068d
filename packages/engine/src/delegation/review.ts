import { checkReturn, type Outcome, proseOutcome, repairRequest, returnOutcome } from "@idumb/delegation";
import { newCallHistory } from "@idumb/enforcement";
import { reviewJob } from "../actions/jobs.js";
import { isWaived } from "../level.js";
import { type Runtime, stateOf } from "../runtime.js";
import { jobContextOf, outcomeOfFailure, textSoFar } from "./records.js";
import { filesOf, type Run } from "./run.js";

type Review = { outcome: Outcome } | { sendBack: string };

/** Checks a child's answer. Gives the text to send back to it, or nothing when the answer stands, good or bad. */
export async function reviewAnswer(runtime: Runtime, run: Run, answer: string): Promise<string | undefined> {
  if (run.stopped) return undefined;

  run.outcome = undefined;
  run.isUnderReview = true;
  const review = await reviewOf(runtime, run, answer).finally(() => {
    run.isUnderReview = false;
  });

  if ("outcome" in review) run.outcome = review.outcome;
  if ("outcome" in review || run.stopped) return undefined;

  // The child is asked to try again, so its repeated calls are no loop.
  const child = run.record.childSession;
  if (child) stateOf(runtime, child).callHistory = newCallHistory();
  return review.sendBack;
}

async function reviewOf(runtime: Runtime, run: Run, answer: string): Promise<Review> {
  const { workspace } = runtime;
  const { record } = run;
  const checked = checkReturn(answer, { id: record.id, isRequired: run.needsReturn, root: workspace.root });

  if (checked.kind === "empty") {
    return { outcome: outcomeOfFailure(runtime, record, checked, await textSoFar(runtime, record)) };
  }

  if (checked.kind === "invalid") {
    const fault = { code: checked.code, reason: checked.faults.join(" ") };
    // A job acts on the return, so it needs a valid one at every level.
    const mayStand = !run.job && (await isWaived(workspace, fault, record.session, record.target));
    if (mayStand) return { outcome: proseOutcome(answer) };

    run.repairsUsed++;
    if (run.repairsUsed > workspace.settings.delegation.repairAttempts) {
      return { outcome: outcomeOfFailure(runtime, record, checked, answer) };
    }
    return { sendBack: repairRequest(record.id, checked.faults) };
  }

  run.repairsUsed = 0;
  const outcome = checked.kind === "valid" ? returnOutcome(checked.value, checked.prose) : proseOutcome(answer);
  if (!run.job) return { outcome };

  const context = await jobContextOf(runtime, run);
  const { again, failure } = await reviewJob(context, run.job, outcome, filesOf(run).length);
  if (failure) return { outcome: outcomeOfFailure(runtime, record, failure, outcome.text) };

  return again ? { sendBack: again } : { outcome };
}
