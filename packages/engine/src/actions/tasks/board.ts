import { escapeMarkers, excerpt, IdumbError } from "@idumb/core";
import { isInProgress, markerOf, recordSorries, type Subtask, type Task } from "@idumb/workflow";
import type { Project } from "../../project.js";
import { noteWorkOn } from "../../weakening/task-start.js";
import type { Context } from "../context.js";

export async function tasksInProgress({ board }: Project): Promise<Task[]> {
  const tasks = await board.list();

  return tasks.filter(isInProgress);
}

/** The task that this session or its subagents started, while it is still in progress. */
export async function startedTask(context: Context): Promise<Task | undefined> {
  const top = context.lineage.at(-1);
  if (!top) return undefined;

  const record = await context.workspace.session(top).record.read();
  if (typeof record.activeTask !== "number") return undefined;

  const tasks = await tasksInProgress(context);
  return tasks.find(({ number }) => number === record.activeTask);
}

/** The session's own task, or else the only one in progress. */
export async function activeTask(context: Context): Promise<Task | undefined> {
  const tasks = await tasksInProgress(context);
  if (tasks.length <= 1) return tasks[0];

  return startedTask(context);
}

/** Makes a task that has just been started the session's own. Research and planning change no code. */
export async function activate({ workspace, lineage }: Context, number: number, changesCode = true): Promise<void> {
  await recordSorries(workspace, number);

  const top = lineage.at(-1);
  if (top) await workspace.session(top).record.update((record) => ({ ...record, activeTask: number }));
  if (top && changesCode) await noteWorkOn(workspace, number, top, Date.now());
}

/** `42` or `#42` is a task, and gives a number. `42.1` is a subtask, and gives a string. */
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

/** Such as `4. Add retry`. */
export function titleOf({ number, title }: Task | Subtask): string {
  return escapeMarkers(`${number}. ${excerpt(title, 100)}`);
}

/** Such as `4. Add retry [IN PROGRESS]`. */
export function lineOf(task: Task | Subtask): string {
  const marker = escapeMarkers(excerpt(markerOf(task.status), 40));
  const level = task.level === "epic" ? " (epic)" : "";

  return `${titleOf(task)} [${marker}]${level}`;
}

/** A task as `--json` prints it: without its Markdown and its raw fields. */
export function dataOf(task: Task | Subtask): object {
  if (task.level === "subtask") return task;

  const { text: _text, fields: _fields, ...data } = task;
  return data;
}
