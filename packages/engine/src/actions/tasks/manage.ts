import { excerpt, IdumbError } from "@idumb/core";
import {
  judgeCompletion,
  markerOf,
  type NewTask,
  recordCompletion,
  STATUSES,
  type Subtask,
  statusClaimRefusal,
  statusOf,
  type Task,
} from "@idumb/workflow";
import { keepUsersTask } from "../../checkpoints/users-files.js";
import { isWaived } from "../../level.js";
import { authorOf, type Context, type Outcome } from "../context.js";
import { activate, dataOf, lineOf, numberOf, taskNumberOf } from "./board.js";
import { noteStatusChange } from "./history.js";

const CUSTOM_STATUS = /^[A-Z][A-Z _-]{1,30}$/;

export interface TaskRequest
  extends Pick<NewTask, "title" | "description" | "isEpic" | "priority" | "language" | "agent"> {
  parent?: string | undefined;
  /** Each may hold several numbers. */
  depends: string[];
  /** `path` or `path:line`. */
  file?: string | undefined;
}

export async function addTask(context: Context, request: TaskRequest): Promise<Outcome> {
  const { parent, depends, file, ...details } = request;

  const task = await context.board.add({
    ...details,
    parent: parent === undefined ? undefined : taskNumberOf(parent),
    dependencies: numbersIn(depends),
    ...placeOf(file),
  });
  await keepIfUsers(context, task);

  return { text: `Added ${task.level} ${lineOf(task)}`, data: dataOf(task) };
}

export async function setTask(
  context: Context,
  written: string,
  wanted: string,
  details: { reason?: string | undefined; depends?: string[] },
): Promise<Outcome> {
  const { board } = context;
  const number = numberOf(written);
  const by = authorOf(context);
  const status = checkedStatus(wanted, by);
  const dependencies = details.depends?.length ? numbersIn(details.depends) : undefined;
  const change = { status, by, reason: details.reason, dependencies };

  const isTask = typeof number === "number";
  const claim = isTask && by === "agent" ? statusClaimRefusal(context, number, status) : undefined;
  if (claim) throw claim;

  // A change that the board would refuse must not cost a run of the check.
  await board.assertChange(number, change);

  const isCompletion = isTask && status === "completed";
  const verified = isCompletion && by === "agent" ? await verifyCompletion(context, number) : "";
  const result = isCompletion ? await recordCompletion(context, number, change) : await board.change(number, change);

  if (isTask && status === "in_progress") await activate(context, number);
  await noteStatusChange(context, result);
  await keepIfUsers(context, result.task);

  const text = `${lineOf(result.task)}, was ${markerOf(result.previous)}. ${verified}`;
  return { text: text.trim(), data: dataOf(result.task) };
}

export async function finishPhase({ board }: Context, written: string, phase: string): Promise<Outcome> {
  const task = await board.get(taskNumberOf(written));
  const plan = await board.planOf(task);

  const known = plan?.phases.map(({ number }) => number) ?? [];
  if (!known.includes(phase)) {
    throw new IdumbError("usage", `Task ${task.number}'s plan has these phases: ${known.join(", ") || "none"}.`);
  }

  await board.change(task.number, { by: "agent", phases: { [phase]: "completed" } });
  return { text: `Phase ${phase} is marked completed.` };
}

/** An undo takes back only what agents did. The change is stored by now, so this must not fail it. */
async function keepIfUsers(context: Context, task: Task | Subtask): Promise<void> {
  if (authorOf(context) === "user") await keepUsersTask(context, task).catch(() => {});
}

/** An agent must use one of iDumb's statuses. The user may also write one of their own, in capitals. */
function checkedStatus(wanted: string, by: "user" | "agent"): string {
  const status = statusOf(wanted);
  if (STATUSES.some((known) => known === status)) return status;
  if (by === "user" && CUSTOM_STATUS.test(wanted)) return status;

  const hint = by === "user" ? " A status of your own must be in capitals." : "";
  throw new IdumbError("usage", `"${excerpt(wanted, 40)}" is no status. Use one of: ${STATUSES.join(", ")}.${hint}`);
}

/** Gives the sentence on what was checked, if there is one, or throws the refusal. */
async function verifyCompletion(context: Context, number: number): Promise<string> {
  const task = await context.board.get(number);
  if (task.status === "completed") return "";

  const verdict = await judgeCompletion(context, task);
  if (verdict.kind === "verified") return verdict.sentence;
  if (await isWaived(context.workspace, verdict.refusal, context.lineage[0])) return "";

  throw verdict.refusal;
}

/** Splits `path:line`. */
export function placeOf(written: string | undefined): Pick<NewTask, "file" | "line"> {
  const [, file = written, line] = /^(.+?):(\d{1,9})(?::\d+)?$/.exec(written ?? "") ?? [];

  return { file, line: line ? Number(line) : undefined };
}

export function numbersIn(lists: readonly string[]): number[] {
  const written = lists.flatMap((list) => list.split(/[\s,]+/)).filter(Boolean);

  return [...new Set(written.map(taskNumberOf))];
}
