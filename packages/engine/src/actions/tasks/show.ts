import { escapeMarkers, excerpt, messageOf, plural, Refusal } from "@idumb/core";
import { isFinished, markerOf, type Subtask, type Task } from "@idumb/workflow";
import { asTyped, type Context, type Outcome } from "../context.js";
import { staleTasks } from "../stale-tasks.js";
import { dataOf, lineOf, numberOf } from "./board.js";

/** A model pays for each line, and a chat message has no pager. */
const MAX_LINES = 60;

export async function listTasks(context: Context, isReadyOnly: boolean): Promise<Outcome> {
  const { board, invokedVia } = context;
  const tasks = isReadyOnly ? await board.ready() : await board.list();

  const isCut = invokedVia !== "cli" && tasks.length > MAX_LINES;
  const shown = isCut ? tasks.filter((task) => !isFinished(task)).slice(0, MAX_LINES) : tasks;
  const lines = outline(shown, await staleTasks(context));
  if (isCut) lines.push(`${plural(tasks.length - shown.length, "more task")} in ${board.todoPath()}.`);

  if (!isReadyOnly || tasks.length === 0) {
    const checkboxes = await checkboxLines(context);
    if (lines.length > 0 && checkboxes.length > 0) lines.push("");
    lines.push(...checkboxes);
  }

  const hint = invokedVia === "tool" ? "" : ` Add one: ${asTyped(context, 'task add "Title"')}`;
  const whenEmpty = isReadyOnly ? "No task can start now." : `No tasks.${hint}`;
  return { text: lines.join("\n") || whenEmpty, data: tasks.map(dataOf) };
}

/** The checkboxes that are no tasks yet, by file, and how to adopt them. */
async function checkboxLines(context: Context): Promise<string[]> {
  // Another tool's file that cannot be read must not keep the tasks from being listed.
  const entries = await context.board.checkboxes().catch((error: unknown) => {
    context.workspace.onProblem(messageOf(error));
    return [];
  });
  if (entries.length === 0) return [];

  const isCut = context.invokedVia !== "cli" && entries.length > MAX_LINES;
  const shown = isCut ? entries.filter(({ isTicked }) => !isTicked).slice(0, MAX_LINES) : entries;

  const lines = shown.flatMap(({ path, text, isTicked, isNested }, position) => {
    const item = `${isNested ? "    " : "  "}[${isTicked ? "x" : " "}] ${excerpt(text, 120)}`;
    return path === shown[position - 1]?.path ? [item] : [`Checkboxes in ${path} that are not tasks yet:`, item];
  });
  if (isCut) lines.push(`${plural(entries.length - shown.length, "more item")} not shown.`);

  const who = context.invokedVia === "tool" ? "The user can make" : "Make";
  return [...lines.map(escapeMarkers), `${who} them tasks, with all their text: ${asTyped(context, "task adopt")}`];
}

export async function showTask({ board }: Context, written: string): Promise<Outcome> {
  const number = numberOf(written);
  const task = await board.get(Math.floor(Number(number)));
  if (typeof number === "string") return showSubtask(task, number);

  const phases = (await board.planOf(task))?.phases ?? [];
  const blockers = await board.blockersOf(task);

  const lines = [task.text.trim()];
  lines.push(...phases.map((phase) => `Phase ${phase.number}: ${phase.title} [${markerOf(phase.status)}]`));
  if (blockers.length > 0) lines.push(`Waits for: ${blockers.join("; ")}`);

  return { text: escapeMarkers(lines.join("\n")), data: { ...dataOf(task), text: task.text, phases } };
}

function showSubtask(parent: Task, number: string): Outcome {
  const subtask = parent.subtasks.find((candidate) => candidate.number === number);
  if (!subtask) {
    const next = `Show task ${parent.number} to see its subtasks.`;
    throw new Refusal("TASK_NOT_FOUND", `There is no subtask ${number}.`, next);
  }

  const place = [subtask.file, subtask.line].filter(Boolean).join(":");
  const pointer = [place, subtask.agent].filter(Boolean).join(", ");
  const suffix = pointer ? ` (${escapeMarkers(pointer)})` : "";
  return { text: `${lineOf(subtask)}${suffix}`, data: subtask };
}

/** Each task, then its subtasks and, for an epic, its tasks. */
function outline(tasks: readonly Task[], stale: ReadonlySet<number | string>): string[] {
  const epics = tasks.filter((task) => task.level === "epic" && !task.parent);
  const tasksByEpic = new Map<number | undefined, Task[]>(epics.map(({ number }) => [number, []]));

  const topLevel: Task[] = [];
  for (const task of tasks) (tasksByEpic.get(task.parent) ?? topLevel).push(task);

  const lineAt = (indent: string, task: Task | Subtask): string =>
    `${indent}${lineOf(task)}${stale.has(task.number) ? " (stale)" : ""}`;
  const linesAt = (indent: string, task: Task): string[] => [
    lineAt(indent, task),
    ...task.subtasks.map((subtask) => lineAt(`${indent}  `, subtask)),
  ];

  return topLevel.flatMap((task) => {
    const children = tasksByEpic.get(task.number) ?? [];
    // If two epics share a number, their tasks are listed under the first only.
    tasksByEpic.delete(task.number);

    return [...linesAt("", task), ...children.flatMap((child) => linesAt("  ", child))];
  });
}
