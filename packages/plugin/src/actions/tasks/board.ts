import { escapeMarkers, excerpt, IdumbError, Refusal, type Workspace } from "@idumb/core";
import { markerOf, type Subtask, type Task, TaskBoard } from "@idumb/workflow";
import { type Context, perWorkspace } from "../context.js";
import { noteSorries } from "./verify.js";

export const boardOf: (workspace: Workspace) => TaskBoard = perWorkspace((workspace) => new TaskBoard(workspace));

/** The tasks whose status a running workflow command will set. */
export const claimedTasks: (workspace: Workspace) => Set<number> = perWorkspace(() => new Set());

export function claimedRefusal(number: number): Refusal {
  const reason = `A workflow command is running for task ${number}, and will set its status.`;
  return new Refusal(
    "INVALID_TRANSITION",
    reason,
    "If it is your task, finish it and give your return. Otherwise wait.",
  );
}

const inProgress = new WeakMap<readonly Task[], Task[]>();

export async function tasksInProgress(workspace: Workspace): Promise<Task[]> {
  const tasks = await boardOf(workspace).list();
  if (!inProgress.has(tasks))
    inProgress.set(
      tasks,
      tasks.filter(({ status }) => /^(in_progress|researching|planning|implementing)$/.test(status)),
    );
  return inProgress.get(tasks) as Task[];
}

/** The task that this session or its subagents started, while it is still in progress. */
export async function startedTask({ workspace, lineage }: Context): Promise<Task | undefined> {
  const top = lineage.at(-1);
  const number = top && (await workspace.session(top).record.read()).activeTask;
  return typeof number === "number"
    ? (await tasksInProgress(workspace)).find((task) => task.number === number)
    : undefined;
}

/** The session's own task, or else the only one in progress. */
export async function activeTask(context: Context): Promise<Task | undefined> {
  const [only, other] = await tasksInProgress(context.workspace);
  return only && ((await startedTask(context)) ?? (other ? undefined : only));
}

/** Makes a task that has just been started the session's own. */
export async function activate(context: Context, number: number): Promise<void> {
  const { workspace, lineage } = context;
  await noteSorries(context, number);
  const top = lineage.at(-1);
  if (top) await workspace.session(top).record.update((record) => ({ ...record, activeTask: number }));
}

/** `42` or `#42` is a task, and `42.1` a subtask. */
export function numberOf(written: string): number | string {
  const [, task, subtask] = /^#?(\d{1,9})(\.\d{1,6})?\.?$/.exec(written.trim()) ?? [];
  if (!task) throw new IdumbError("usage", `"${excerpt(written, 40)}" is not a task number, such as 42.`);
  return subtask ? `${Number(task)}${subtask}` : Number(task);
}

export function taskNumberOf(written: string): number {
  const number = numberOf(written);
  if (typeof number === "string") throw new IdumbError("usage", `${number} is a subtask, and a task is needed here.`);
  return number;
}

export function titleOf({ number, title }: Task | Subtask): string {
  return escapeMarkers(`${number}. ${excerpt(title, 100)}`);
}

export function lineOf(task: Task | Subtask): string {
  return `${titleOf(task)} [${escapeMarkers(excerpt(markerOf(task.status), 40))}]${task.level === "epic" ? " (epic)" : ""}`;
}
