import { excerpt } from "@idumb/core";
import { isFinished, TaskLedger } from "@idumb/workflow";
import type { Runtime } from "../runtime.js";
import { showStage } from "./records.js";
import type { Run } from "./run.js";

const WORK = { research: "researching", plan: "planning" };

/** Says which part of the work the agent of a step has reached. Other runs show nothing. */
export async function showWorkStage(runtime: Runtime, run: Run | undefined): Promise<void> {
  const job = run?.job;
  if (!run || run.stopped || job?.kind !== "step") return;

  const { number } = job.task;
  if (job.step !== "implement") {
    showStage(runtime, run, `Task ${number}: ${job.earlierPlan ? "revising the plan" : WORK[job.step]}.`);
    return;
  }

  const { board, workspace } = runtime;
  const phases = (await board.planOf(await board.get(number)))?.phases ?? [];

  const next = phases.findIndex((phase) => !isFinished(phase));
  const phase = phases[next];
  const isMending = job.progress.checkOutput !== "";

  let work = phases.length > 0 ? "all phases are reported, and the builder is finishing" : "the builder is at work";
  if (phase) work = `phase ${next + 1} of ${phases.length}, ${excerpt(phase.title, 60)}`;
  if (isMending) work = `the check failed, and the builder is mending that (round ${job.progress.rounds + 1})`;

  const { failedBefore } = await new TaskLedger(workspace, number).notes();
  const baseline = failedBefore ? " The check already failed before the work began." : "";

  showStage(runtime, run, `Task ${number}: ${work}.${baseline}`);
}
