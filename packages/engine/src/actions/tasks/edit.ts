import { resolve } from "node:path";
import { escapeMarkers, IdumbError, plural, Refusal } from "@idumb/core";
import { keepUsersEdit } from "../../checkpoints/users-files.js";
import { runningStepOf } from "../../delegation/elsewhere.js";
import { authorOf, type Context, type Outcome } from "../context.js";
import { dataOf, lineOf, numberOf, taskNumberOf, titleOf } from "./board.js";
import { numbersIn, placeOf, type TaskRequest } from "./manage.js";

const NOTHING = /^\s*(none)?\s*$/i;

type EditRequest = { [Key in keyof TaskRequest]?: TaskRequest[Key] | undefined };

export async function editTask(context: Context, written: string, request: EditRequest): Promise<Outcome> {
  assertUser(context, "edit");
  if (Object.values(request).every((value) => value === undefined)) {
    throw new IdumbError("usage", "Say what to change, such as --title or --description.");
  }

  const { parent, depends, file, ...details } = request;
  const task = await context.board.edit(numberOf(written), {
    ...details,
    ...placeOf(file),
    parent: parent === undefined ? undefined : NOTHING.test(parent) ? null : taskNumberOf(parent),
    dependencies: depends && numbersIn(depends.filter((list) => !NOTHING.test(list))),
  });
  await keepUsersEdit(context, task.number);

  return { text: `Changed ${task.level} ${lineOf(task)}`, data: dataOf(task) };
}

export async function removeTask(context: Context, written: string, isForced: boolean): Promise<Outcome> {
  assertUser(context, "remove");
  const number = numberOf(written);
  await assertNoStepRuns(context, Math.floor(Number(number)));

  const { removed, children, dependants } = await context.board.remove(number, isForced);
  await keepUsersEdit(context, number);

  const lines = [`Removed ${removed.level} ${titleOf(removed)}. Its number will not be used again.`];
  if (children.length > 0) lines.push(`Now without a parent: ${children.join(", ")}.`);
  if (dependants.length > 0) lines.push(`No longer waiting for it: ${dependants.join(", ")}.`);
  if (removed.level !== "subtask") {
    if (removed.artifacts.length > 0) lines.push(`Its files stay in ${context.board.folderOf(removed)}.`);
    // git may have no copy, so the user gets one that they can paste back.
    lines.push("", "It read:", escapeMarkers(removed.text));
  }

  return { text: lines.join("\n"), data: { ...dataOf(removed), children, dependants } };
}

export async function adoptTasks(context: Context, file: string | undefined): Promise<Outcome> {
  assertUser(context, "adopt");
  const { board, workspace, directory = workspace.root } = context;

  const tasks = await board.adopt(file && resolve(directory, file));
  const [first, last] = [tasks[0], tasks.at(-1)];
  if (!first || !last) return { text: "There are no checkboxes left to adopt.", data: [] };

  await keepUsersEdit(context, first.number);

  const numbers = first === last ? first.number : `${first.number} to ${last.number}`;
  const text = `Adopted ${plural(tasks.length, "task")} into ${board.todoPath()}, numbered ${numbers}.`;
  return { text, data: tasks.map(dataOf) };
}

/** Each of these could take an open subtask or a dependency out of a completion's way, or complete a task unchecked. */
function assertUser(context: Context, action: string): void {
  if (authorOf(context) === "user") return;

  throw new Refusal("INVALID_TRANSITION", `Only the user can ${action} tasks.`, "Ask the user to do it.");
}

async function assertNoStepRuns({ workspace, claimedTasks }: Context, number: number): Promise<void> {
  if (!claimedTasks?.includes(number) && !(await runningStepOf(workspace, number))) return;

  const reason = `A workflow command is running for task ${number}, so nothing was removed.`;
  throw new Refusal("INVALID_TRANSITION", reason, "Wait until it ends, or stop it with Escape.");
}
