import { excerpt, IdumbError, type Workspace } from "@idumb/core";
import { GROUP_FIELD, groupIdOf } from "../board/error-links.js";
import { TaskLedger } from "../commit/index.js";
import type { WorkflowContext } from "../context.js";
import { isFinished } from "../todo/progress.js";
import type { NewTask, Subtask, Task } from "../todo/types.js";
import { openErrorIds, openGroupsOf } from "./listing.js";
import { type ErrorBook, type ErrorGroup, ErrorRegistry, openErrorsOf } from "./registry/index.js";

const MAX_NAMED_GROUPS = 20;

/** A group, with the registry as it stood when the group was looked up. */
export interface TaskErrors {
  book: ErrorBook;
  group: ErrorGroup;
}

export { groupIdOf };

/** The group of build errors that a task is to remove, if it names one that the registry has. */
export async function errorsOfTask(workspace: Workspace, task: Task): Promise<TaskErrors | undefined> {
  const id = groupIdOf(task)?.toLowerCase();
  if (!id) return undefined;

  const book = await new ErrorRegistry(workspace).read();
  const group = book.error_groups.find(({ group_id }) => group_id.toLowerCase() === id);
  return group && { book, group };
}

/** Finds or adds the open task for a group, and links the two. `written` is the group's id or its number. */
export function taskForGroup({ workspace, board }: WorkflowContext, written: string): Promise<Task | Subtask> {
  const registry = new ErrorRegistry(workspace);

  return workspace.storage.withLock("error tasks", async () => {
    const book = await registry.read();
    const group = findOpenGroup(book, written);

    const tasks = await board.list();
    const earlier = tasks.find((task) => groupIdOf(task) === group.group_id && !isFinished(task));
    const task = earlier ?? (await board.add(newTaskFor(book, group)));
    const number = Number(task.number);

    await registry.link(group.group_id, number);
    if (!earlier) await new TaskLedger(workspace, number).annotate({ knownErrors: openErrorIds(book) });
    return task;
  });
}

function findOpenGroup(book: ErrorBook, written: string): ErrorGroup {
  const groups = openGroupsOf(book);
  const spellings = [written.toLowerCase(), `group_${written}`];
  const group = groups.find(({ group_id }) => spellings.includes(group_id.toLowerCase()));
  if (group) return group;

  const ids = groups.slice(0, MAX_NAMED_GROUPS).map(({ group_id }) => group_id);
  const known = ids.join(", ") || "none";
  throw new IdumbError("refused", `"${excerpt(written, 40)}" is no open group of errors. Open groups: ${known}.`);
}

function newTaskFor(book: ErrorBook, group: ErrorGroup): NewTask {
  const errors = openErrorsOf(book, group);

  return {
    title: excerpt(`Fix: ${group.root_cause}`, 120),
    priority: String(group.fix_priority),
    language: errors.every(({ file }) => file.endsWith(".lean")) ? "lean" : undefined,
    file: errors[0]?.file,
    line: errors[0]?.line || undefined,
    fields: { Effort: group.estimated_effort, [GROUP_FIELD]: group.group_id },
  };
}
