import { join } from "node:path";
import { messageOf, type Refusal, stampOf } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import {
  type EarlierTask,
  judgeStatusEdit,
  recordCompletion,
  type StatusEdit,
  statusEditsToJudge,
  type TaskChange,
} from "@idumb/workflow";
import { isWaived } from "../../level.js";
import type { Project } from "../../project.js";
import type { Context } from "../context.js";
import { activate } from "./board.js";
import { noteStatusChange } from "./history.js";
import { type KeptTask, putBackLostTasks, TODO_PATH, tasksToKeep } from "./lost.js";

type Act = Call["acts"][number];

/** Changes nothing in TODO.md, and makes state.json and the plan agree with it. */
const FOLLOW_TODO: TaskChange = { by: "user", keepsIndexAbsent: true };

/** TODO.md as it was before a call that may write to it. */
export type TodoSnapshot = {
  tasks: EarlierTask[];
  /** When it was taken, in epoch milliseconds. */
  takenAt: number;
  /** Tells an unchanged file without reading it. Absent for a file that had only just changed. */
  fileStamp?: string | undefined;
  /** The call names TODO.md, so a change to it is certainly the agent's. */
  isNamed: boolean;
  /** The tasks of which git has no copy, when the call or its inline code names TODO.md. */
  uncommitted?: KeptTask[] | undefined;
};

interface TodoReview {
  /** For the model, to go with the call's result. */
  notes: string[];
  /** For the caller to announce. What they refuse has been put back. */
  refusals: Refusal[];
}

/** Undefined for a call that cannot write to TODO.md, and for a TODO.md that cannot be read. */
export async function snapshotTodo(project: Project, acts: Call["acts"]): Promise<TodoSnapshot | undefined> {
  const writing = acts.filter(isAgentsWrite);
  const isNamed = writing.some(namesTodo);
  const hasUnknownTargets = writing.some(({ effect, hasHiddenTargets }) => effect === "unknown" || hasHiddenTargets);
  if (!isNamed && !hasUnknownTargets) return undefined;

  try {
    const fileStamp = stampOfTodo(project);
    const listed = await project.board.list();
    const tasks = listed.map(({ number, title, status, fields }) => ({ number, title, status, fields }));

    // Where git runs too, a task that is gone afterwards may be in a commit or a stash.
    const runsGit = acts.some(({ words, effect }) => words[0] === "git" && effect !== "reads");
    const uncommitted = !runsGit && (isNamed || writing.some(mentionsTodo)) ? await tasksToKeep(project) : undefined;

    return { tasks, takenAt: Date.now(), fileStamp, isNamed, uncommitted };
  } catch {
    return undefined;
  }
}

/**
 * Holds an agent that edited TODO.md itself to the same rules as one that asks, and brings the other status files
 * along. Run one review at a time, or parallel edits run the check twice.
 */
export async function reviewTodoEdits(context: Context, before: TodoSnapshot): Promise<TodoReview> {
  const review: TodoReview = { notes: [], refusals: [] };

  const loss = await putBackLostTasks(context, before.uncommitted ?? []);
  if (loss) {
    review.notes.push(loss.message);
    review.refusals.push(loss);
  }

  // A TODO.md that iDumb cannot read may be none of its business.
  const edits = await editsSince(context, before).catch(() => []);

  for (const edit of edits) {
    try {
      const { note, refusal } = await settleEdit(context, edit, before.takenAt);
      if (note) review.notes.push(note);
      if (refusal) review.refusals.push(refusal);
    } catch (error) {
      // A fault with one task must not let the other edits go unjudged.
      context.workspace.onProblem(`TODO.md: ${messageOf(error)}`);
    }
  }

  return review;
}

async function editsSince(project: Project, before: TodoSnapshot): Promise<StatusEdit[]> {
  if (before.fileStamp && before.fileStamp === stampOfTodo(project)) return [];

  return statusEditsToJudge(before.tasks, await project.board.list(), before.isNamed);
}

async function settleEdit(
  context: Context,
  { task, earlier }: StatusEdit,
  callStartedAt: number,
): Promise<{ note?: string; refusal?: Refusal }> {
  const { workspace, board, lineage, agent } = context;

  const verdict = await judgeStatusEdit(context, task, callStartedAt);
  if (verdict.kind === "recorded") return {};

  if (verdict.kind === "refused" && !(await isWaived(workspace, verdict.refusal, lineage[0], agent))) {
    await board.putBack(task.number, earlier);
    return { note: `Task ${task.number}'s status was put back.\n${verdict.refusal.message}`, refusal: verdict.refusal };
  }

  if (task.status === "in_progress") await activate(context, task.number);
  if (task.status === "completed") await recordCompletion(context, task.number, FOLLOW_TODO);
  else await board.change(task.number, FOLLOW_TODO);
  await noteStatusChange(context, { task, previous: earlier?.status ?? "not_started" });

  return verdict.kind === "verified" ? { note: `Task ${task.number} is completed. ${verdict.sentence}` } : {};
}

/** What git brings in, or the user edits during a long test run, is not the agent's claim. */
function isAgentsWrite({ effect, kind, words }: Act): boolean {
  if (effect === "reads" || kind === "check") return false;

  return words[0] !== "git" || words.includes("apply");
}

function namesTodo({ writes }: Act): boolean {
  return writes.some(({ name, real }) => TODO_PATH.test(name) || TODO_PATH.test(real));
}

function mentionsTodo({ kind, words }: Act): boolean {
  return kind === "inline" && words.some((word) => /\btodo\.md\b/i.test(word));
}

function stampOfTodo({ workspace, board }: Project): string | undefined {
  return stampOf(join(workspace.root, board.todoPath()));
}
