import { excerpt } from "@idumb/core";
import { markerOf } from "./status.js";
import type { Phase } from "./types.js";

/** Besides iDumb's own status, these are what other tools write while a step runs. */
const IN_PROGRESS = ["in_progress", "researching", "planning", "implementing"];

export function isInProgress({ status }: { status: string }): boolean {
  return IN_PROGRESS.includes(status);
}

/** Whether a task, a subtask or a phase needs no more work. */
export function isFinished({ status }: { status: string }): boolean {
  return status === "completed" || status === "abandoned";
}

export function firstUnfinished(phases: readonly Phase[]): Phase | undefined {
  return phases.find((phase) => !isFinished(phase));
}

/** Such as `Phase 2: Wire it [NOT STARTED]`. */
export function phaseLine({ number, title, status }: Phase): string {
  return `Phase ${number}: ${excerpt(title, 200)} [${markerOf(status)}]`;
}
