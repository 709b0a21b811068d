import { escapeMarkers, excerpt, IdumbError, plural, Refusal } from "@idumb/core";
import { markerOf, type NewTask, STATUSES, type Subtask, statusOf, type Task, TaskLedger } from "@idumb/workflow";
import { authorOf, type Context, type Outcome, typed } from "../context.js";
import { isWaived } from "../observe.js";
import { staleTasks } from "../stale-tasks.js";
import { activate, boardOf, claimedRefusal, claimedTasks, lineOf, numberOf, taskNumberOf } from "./board.js";
import { verifyTask } from "./verify.js";

/** A model pays for each line, and a chat message has no pager. */
const MAX_LINES = 60;

export interface TaskRequest extends Pick<NewTask, "title" | "isEpic" | "priority" | "language" | "agent"> {
  parent?: string | undefined;
  /** Each may hold several numbers. */
  depends: string[];
  /** `path` or `path:line`. */
  file?: string | undefined;
}

export async function addTask(context: Context, { parent, depends, file, ...request }: TaskRequest): Promise<Outcome> {
  const [, path = file, line] = /^(.+?):(\d{1,9})(?::\d+)?$/.exec(file ?? "") ?? [];
  const task = await boardOf(context.workspace).add({
    ...request,
    parent: parent === undefined ? undefined : taskNumberOf(parent),
    dependencies: numbersIn(depends),
    file: path,
    line: line ? Number(line) : undefined,
  });
  return { text: `Added ${task.level} ${lineOf(task)}`, data: dataOf(task) };
}

export async function listTasks(context: Context, isReadyOnly: boolean): Promise<Outcome> {
  const board = boardOf(context.workspace);
  const tasks = await (isReadyOnly ? board.ready() : board.list());
  const isShort = context.door !== "cli" && tasks.length > MAX_LINES;
  const shown = isShort
    ? tasks.filter(({ status }) => !/^(completed|abandoned)$/.test(status)).slice(0, MAX_LINES)
    : tasks;
  const lines = outline(shown, await staleTasks(context.workspace));
  if (isShort) lines.push(`${plural(tasks.length - shown.length, "more task")} in ${board.todoPath()}.`);
  const hint = context.door === "tool" ? "" : ` Add one: ${typed(context, 'task add "Title"')}`;
  return {
    text: lines.join("\n") || (isReadyOnly ? "No task can start now." : `No tasks.${hint}`),
    data: tasks.map(dataOf),
  };
}

export async function showTask({ workspace }: Context, written: string): Promise<Outcome> {
  const board = boardOf(workspace);
  const number = numberOf(written);
  const task = await board.get(Math.floor(Number(number)));
  if (typeof number === "string") {
    const subtask = task.subtasks.find((one) => one.number === number);
    if (!subtask)
      throw new Refusal(
        "TASK_NOT_FOUND",
        `There is no subtask ${number}.`,
        `Show task ${task.number} to see its subtasks.`,
      );
    const pointer = [[subtask.file, subtask.line].filter(Boolean).join(":"), subtask.agent].filter(Boolean).join(", ");
    return { text: `${lineOf(subtask)}${pointer && ` (${escapeMarkers(pointer)})`}`, data: subtask };
  }
  const [plan, blockers] = [await board.planOf(task), await board.blockersOf(task)];
  const lines = [
    task.text.trim(),
    ...(plan?.phases ?? []).map((phase) => `Phase ${phase.number}: ${phase.title} [${markerOf(phase.status)}]`),
    ...(blockers.length > 0 ? [`Waits for: ${blockers.join("; ")}`] : []),
  ];
  return {
    text: escapeMarkers(lines.join("\n")),
    data: { ...dataOf(task), text: task.text, phases: plan?.phases ?? [] },
  };
}

export async function setTask(
  context: Context,
  written: string,
  wanted: string,
  details: { reason?: string | undefined; depends?: string[] },
): Promise<Outcome> {
  const { workspace } = context;
  const board = boardOf(workspace);
  const [number, status, by] = [numberOf(written), statusOf(wanted), authorOf(context)];
  if (!STATUSES.some((known) => known === status) && (by === "agent" || !/^[A-Z][A-Z _-]{1,30}$/.test(wanted))) {
    const own = by === "user" ? " A status of your own must be in capitals." : "";
    throw new IdumbError("usage", `"${excerpt(wanted, 40)}" is no status. Use one of: ${STATUSES.join(", ")}.${own}`);
  }
  const dependencies = details.depends?.length ? numbersIn(details.depends) : undefined;
  const change = { status, by, reason: details.reason, dependencies };
  if (by === "agent" && status !== "in_progress" && claimedTasks(workspace).has(number as number))
    throw claimedRefusal(Number(number));
  await board.assertChange(number, change);

  let checked = "";
  if (status === "completed" && typeof number === "number") {
    const task = await board.get(number);
    const verdict = by === "agent" && task.status !== status ? await verifyTask(context, task) : "";
    if (!(verdict instanceof Refusal)) checked = verdict;
    else if (!(await isWaived(workspace, verdict, context.lineage[0]))) throw verdict;
    await new TaskLedger(workspace, number).annotate({ completedAt: new Date().toISOString() });
  }
  const { task, previous } = await board.change(number, change);
  if (status === "in_progress" && typeof number === "number") await activate(context, number);
  await noteStatus(context, task, previous);
  return { text: `${lineOf(task)}, was ${markerOf(previous)}. ${checked}`.trim(), data: dataOf(task) };
}

export async function finishPhase({ workspace }: Context, written: string, phase: string): Promise<Outcome> {
  const board = boardOf(workspace);
  const task = await board.get(taskNumberOf(written));
  const known = (await board.planOf(task))?.phases.map(({ number }) => number) ?? [];
  if (!known.includes(phase))
    throw new IdumbError("usage", `Task ${task.number}'s plan has these phases: ${known.join(", ") || "none"}.`);
  await board.change(task.number, { by: "agent", phases: { [phase]: "completed" } });
  return { text: `Phase ${phase} is marked completed.` };
}

export function changeLine(task: Task | Subtask, previous: string): string {
  return `Task ${lineOf(task)}, was ${markerOf(previous)}`;
}

/** A change of status goes into the journal, and is a point to rewind to. */
export async function noteStatus(context: Context, task: Task | Subtask, previous: string): Promise<void> {
  if (task.status === previous) return;
  const message = changeLine(task, previous);
  await context.workspace.note(context.lineage[0], { type: "task", task: task.number, message });
  // The status is stored by now, so a missing checkpoint must not read as a failed change.
  await context.timeline?.mark(`Task ${lineOf(task)}`).catch(() => {});
}

/** Each task, then its subtasks and, for an epic, its tasks. */
function outline(tasks: readonly Task[], stale: ReadonlySet<number | string>): string[] {
  const epics = new Map(
    tasks.filter((task) => task.level === "epic" && !task.parent).map(({ number }) => [number, [] as Task[]]),
  );
  const tops = tasks.filter((task) => !epics.get(task.parent ?? Number.NaN)?.push(task));
  const linesOf = (task: Task, indent: string): string[] =>
    [task, ...task.subtasks].map(
      (one, at) => `${indent}${at > 0 ? "  " : ""}${lineOf(one)}${stale.has(one.number) ? " (stale)" : ""}`,
    );
  return tops.flatMap((task) => [
    ...linesOf(task, ""),
    ...(epics.get(task.number)?.splice(0) ?? []).flatMap((child) => linesOf(child, "  ")),
  ]);
}

function numbersIn(lists: readonly string[]): number[] {
  return [...new Set(lists.flatMap((list) => list.split(/[\s,]+/).filter(Boolean)).map(taskNumberOf))];
}

function dataOf(task: Task | Subtask): object {
  if (task.level === "subtask") return task;
  const { text: _, fields: __, ...data } = task;
  return data;
}
