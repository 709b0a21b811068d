import { IdumbError, Refusal } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { rewordTask } from "../todo/edit.js";
import { notFound, parseTodo } from "../todo/index.js";
import { writePlace } from "../todo/pointer.js";
import { isFinished } from "../todo/progress.js";
import { editSubtask } from "../todo/subtasks.js";
import type { NewTask, Subtask, Task } from "../todo/types.js";
import { parentOf } from "./add.js";
import { planChange } from "./change.js";
import { findOnlyTask, findTask, listed } from "./links.js";
import type { Snapshot } from "./todo-file.js";
import type { Outcome } from "./types.js";

/** What is left out stays. An empty text, an empty list or a `null` parent takes the value away. */
export type TaskDetails = { [Key in Exclude<keyof NewTask, "fields" | "parent">]?: NewTask[Key] | undefined } & {
  parent?: number | null | undefined;
};

/** Changes what a task is, and never its status. */
export async function planEdit(
  todo: Snapshot,
  number: number | string,
  details: TaskDetails,
): Promise<Outcome<Task | Subtask>> {
  assertNoConflict(todo.path, todo.text);

  const task = findOnlyTask(todo.tasks, Math.floor(Number(number)));
  if (typeof number === "string") return planSubtaskEdit(todo, task, number, details);

  assertPlaceFits(todo.tasks, task, details);

  const text = rewordTask(todo.text, number, details.title, details.description);
  const reworded = { ...todo, text, tasks: parseTodo(text, todo.folder) };
  const change = { by: "user" as const, dependencies: details.dependencies, fields: fieldsOf(task, details) };

  const { writes, result } = await planChange(reworded, number, change);
  return { writes, result: result.task };
}

function fieldsOf(task: Task, details: TaskDetails): Record<string, string | undefined> {
  const { isEpic, parent, priority, language, file, agent } = details;
  // A Type such as `bug` is the user's own, and only `epic` is ours to take out.
  const typeChanges = isEpic !== undefined && isEpic !== (task.level === "epic");

  const values = {
    Type: typeChanges ? (isEpic ? "epic" : "") : undefined,
    Parent: parent === null ? "" : parent?.toString(),
    Priority: priority,
    Language: language,
    File: file && writePlace(details),
    Agent: agent,
  };
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([key, value]) => [key, value?.trim() || undefined]));
}

function assertPlaceFits(tasks: readonly Task[], task: Task, { parent, isEpic }: TaskDetails): void {
  const children = tasks.filter((other) => other.parent === task.number).map(({ number }) => number);
  if (isEpic === false && task.level === "epic" && children.length > 0) {
    const reason = `Task ${task.number} must stay an epic while it is the parent of ${listed(children)}.`;
    throw new Refusal("BROKEN_LINK", reason, "Give those another parent first.");
  }

  if (typeof parent !== "number" || parent === task.parent) return;

  const above = isFinished(task) ? findOnlyTask(tasks, parent) : parentOf(tasks, parent);
  if (above.level === "epic") return;

  const reason = `Task ${parent} is no epic, so task ${task.number} cannot go under it.`;
  throw new Refusal("BROKEN_LINK", reason, `Make it one with \`task edit ${parent} --epic\`.`);
}

function planSubtaskEdit(todo: Snapshot, parent: Task, number: string, details: TaskDetails): Outcome<Subtask> {
  const { title, file, line, agent, ...others } = details;
  if (Object.values(others).some((value) => value !== undefined)) {
    throw new IdumbError(
      "usage",
      `Subtask ${number} has only a title, a file and an agent. Set the rest on task ${parent.number}.`,
    );
  }

  const text = editSubtask(todo.text, number, { title, file, line, agent });
  const edited = findTask(parseTodo(text, todo.folder), parent.number).subtasks.find((each) => each.number === number);
  if (!edited) throw notFound(number);

  return { writes: { [todo.path]: text }, result: edited };
}
