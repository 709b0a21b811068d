import { Refusal } from "@idumb/core";
import type { WorkflowContext } from "../context.js";

/** The refusal for a task that a running step has claimed. Undefined for any other task. */
export function claimRefusal({ claimedTasks }: WorkflowContext, number: number): Refusal | undefined {
  if (!claimedTasks?.includes(number)) return undefined;

  return new Refusal(
    "INVALID_TRANSITION",
    `A workflow command is running for task ${number}, and will set its status.`,
    "If it is your task, finish it and give your return. Otherwise wait.",
  );
}

/** While a step runs, an agent may give its task no status but the one that it already has: in progress. */
export function statusClaimRefusal(context: WorkflowContext, number: number, status: string): Refusal | undefined {
  return status === "in_progress" ? undefined : claimRefusal(context, number);
}
