import { plural } from "@idumb/core";
import { type Artifact, isFinished, type Phase, phaseLine } from "@idumb/workflow";
import type { Context } from "../context.js";
import type { RunningStep } from "./types.js";

const MAX_PHASES = 30;

export interface StepResult {
  /** What the step has led to, and what the user may do next. */
  lines: string[];
  /** Something that the step should have left is missing. */
  hasGaps: boolean;
}

/** What the user needs to know of a step that succeeded, besides its files. */
export async function resultOf({ board }: Context, job: RunningStep, artifacts: Artifact[]): Promise<StepResult> {
  const { number } = job.task;
  if (job.step === "research") return { lines: [`Next: /plan ${number}`], hasGaps: false };

  const phases = (await board.planOf(await board.get(number)))?.phases ?? [];
  if (job.step === "plan") return planResult(number, phases);

  const lines: string[] = [];
  const unreported = phases.filter((phase) => !isFinished(phase));
  if (unreported.length > 0) {
    lines.push(`The builder did not report ${plural(unreported.length, "phase")}, so the plan still has:`);
    lines.push(...listed(unreported));
    lines.push(`If that work is missing: /task set ${number} in_progress, then /implement ${number}`);
  }

  if (artifacts.length === 0) lines.push("The builder wrote no summary.");
  return { lines, hasGaps: lines.length > 0 };
}

function planResult(number: number, phases: readonly Phase[]): StepResult {
  const next = `Next: /implement ${number}, or /plan ${number} <words> to revise the plan.`;
  if (phases.length === 0) return { lines: ["The plan has no phases that iDumb can follow.", next], hasGaps: true };

  return { lines: [`The plan has ${plural(phases.length, "phase")}:`, ...listed(phases), next], hasGaps: false };
}

function listed(phases: readonly Phase[]): string[] {
  const lines = phases.slice(0, MAX_PHASES).map((phase) => `  ${phaseLine(phase)}`);

  return phases.length > MAX_PHASES ? [...lines, `  and ${phases.length - MAX_PHASES} more`] : lines;
}
