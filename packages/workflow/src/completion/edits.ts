import { tasksByNumber } from "../board/links.js";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { refused } from "../refused.js";
import type { Task } from "../todo/types.js";
import { statusClaimRefusal } from "./claims.js";
import { judgeCompletion } from "./judge.js";
import type { CompletionVerdict } from "./verdict.js";

/** As much of a task as it takes to notice an edit of its status, and to undo that. */
export type EarlierTask = Pick<Task, "number" | "title" | "status" | "fields">;

export interface StatusEdit {
  task: Task;
  /** Undefined for a task that the edit added. */
  earlier: EarlierTask | undefined;
}

/** `accepted` needs no check. `recorded` is a completion that iDumb itself stored meanwhile. */
export type EditVerdict = CompletionVerdict | { kind: "accepted" } | { kind: "recorded" };

/**
 * The statuses that changed during an agent's call and need judging. A completion always does.
 * Another change does only if the edit is certainly the agent's, since it may otherwise be the user's.
 */
export function statusEditsToJudge(
  before: readonly EarlierTask[],
  after: readonly Task[],
  isCertainlyAgents: boolean,
): StatusEdit[] {
  const earlierByNumber = new Map(before.map((task) => [task.number, task]));
  const afterByNumber = tasksByNumber(after);

  // A finished task that was only given another number is no new completion.
  const hasMoved = ({ number, title }: EarlierTask): boolean => afterByNumber.get(number)?.at(-1)?.title !== title;
  const renumbered = before.filter((task) => task.status === "completed" && hasMoved(task));
  const renumberedTitles = new Set(renumbered.map(({ title }) => title));

  const needsJudging = ({ task, earlier }: StatusEdit): boolean => {
    if (earlier?.status === task.status) return false;
    // Of two tasks with one number, nobody knows which is meant.
    if (afterByNumber.get(task.number)?.length !== 1) return false;
    if (task.status === "completed") return !renumberedTitles.has(task.title);

    return isCertainlyAgents && earlier !== undefined;
  };

  return after.map((task) => ({ task, earlier: earlierByNumber.get(task.number) })).filter(needsJudging);
}

/** Judges the status that an agent wrote into TODO.md, in a call that began at `callStartedAt` (epoch ms). */
export async function judgeStatusEdit(
  context: WorkflowContext,
  task: Task,
  callStartedAt: number,
): Promise<EditVerdict> {
  const claim = statusClaimRefusal(context, task.number, task.status);
  if (claim) return refused(claim);
  if (task.status !== "completed") return { kind: "accepted" };

  // The user, or a checked call beside this one, may have completed the task meanwhile.
  const { completedAt = "" } = await new TaskLedger(context.workspace, task.number).notes();
  if (Date.parse(completedAt) >= callStartedAt) return { kind: "recorded" };

  return judgeCompletion(context, task);
}
