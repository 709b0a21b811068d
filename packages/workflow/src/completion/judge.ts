import { Refusal } from "@idumb/core";
import type { ChangeResult, TaskChange } from "../board/types.js";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { errorsOfTask } from "../errors/group-task.js";
import { refused } from "../refused.js";
import type { Task } from "../todo/types.js";
import { judgeByCheck } from "./check.js";
import { claimRefusal } from "./claims.js";
import { judgeByRebuild } from "./error-group.js";
import { currentCheck, fixedCheck } from "./fixed-check.js";
import { newSorryRefusal } from "./sorries.js";
import type { CompletionVerdict } from "./verdict.js";
import { weakenedRefusal } from "./weakened.js";

/** `step` is the step that has claimed the task. `agent` is any other agent, by a tool or by an edit of TODO.md. */
type Asker = "step" | "agent";

/** Whether an agent may complete a task. The quick reasons to refuse come before the check or the build. */
export async function judgeCompletion(
  context: WorkflowContext,
  task: Task,
  asker: Asker = "agent",
): Promise<CompletionVerdict> {
  const { workspace, board } = context;

  const claim = asker === "agent" ? claimRefusal(context, task.number) : undefined;
  if (claim) return refused(claim);

  const openChildren = await board.openChildrenOf(task);
  if (openChildren.length > 0) {
    const numbers = openChildren.map(({ number }) => number).join(", ");
    return refused(openChildrenRefusal(task, numbers, asker));
  }

  const sorry = await newSorryRefusal(workspace, task.number);
  if (sorry) return refused(sorry);

  const verdict = await judgeWork(context, task, asker);
  if (verdict.kind === "refused") return verdict;

  // This comes last, so that the user is never asked to agree to a check that fails anyway.
  const weakened = (await context.weakenedTests?.(task.number, asker === "step")) ?? [];
  return weakened.length > 0 ? refused(weakenedRefusal(task.number, weakened)) : verdict;
}

async function judgeWork(context: WorkflowContext, task: Task, asker: Asker): Promise<CompletionVerdict> {
  const { workspace } = context;

  const errors = await errorsOfTask(workspace, task);
  if (errors) return judgeByRebuild(context, task.number, errors);

  const fixed = asker === "step" ? await fixedCheck(workspace, task.number) : undefined;
  return judgeByCheck(context, task, fixed ?? (await currentCheck(workspace, task.number)));
}

/**
 * Stores the change that completes a task. The time is noted first, so that whoever sees the new status in TODO.md
 * can tell that it has been accepted already.
 */
export async function recordCompletion(
  { workspace, board }: WorkflowContext,
  number: number,
  change: TaskChange,
): Promise<ChangeResult> {
  await new TaskLedger(workspace, number).annotate({ completedAt: new Date().toISOString(), workedSince: undefined });

  return board.change(number, change);
}

function openChildrenRefusal(task: Task, numbers: string, asker: Asker): Refusal {
  if (asker === "step") {
    const next = "Finish each, and complete it with idumb_todo.";
    return new Refusal("BROKEN_LINK", `These subtasks are still open: ${numbers}.`, next);
  }

  return new Refusal("BROKEN_LINK", `Task ${task.number} has open children: ${numbers}.`, "Complete them first.");
}
