import { IdumbError } from "@idumb/core";
import { formatFile, parseFile } from "../errors/registry/file.js";
import { ERRORS_PATH, type ErrorGroup, type Tracked } from "../errors/registry/types.js";
import { editTask } from "../todo/index.js";
import type { Task } from "../todo/types.js";
import { MAX_BYTES } from "./files.js";
import type { Snapshot } from "./todo-file.js";

/** The field by which a task names the group of build errors that it is to remove. */
export const GROUP_FIELD = "Error group";

export function groupIdOf(task: Task): string | undefined {
  return task.fields[GROUP_FIELD.toLowerCase()];
}

/** A registry that cannot be used has no links to mend. */
async function readRegistry({ read }: Snapshot): Promise<(Tracked & { text: string }) | undefined> {
  try {
    const text = await read(ERRORS_PATH, MAX_BYTES);
    return text === undefined ? undefined : { ...parseFile(text), text };
  } catch (error) {
    if (error instanceof IdumbError) return undefined;
    throw error;
  }
}

/** The tasks whose group got another id in a merge, each with that id: it names them, and their own names another. */
export async function movedGroups(todo: Snapshot, tasks: readonly Task[]): Promise<Map<Task, string>> {
  const linking = tasks.filter(groupIdOf);
  const groups = (linking.length > 0 && (await readRegistry(todo))?.book.error_groups) || [];
  const moved = new Map<Task, string>();

  for (const task of linking) {
    const named = groups.find(({ group_id }) => group_id === groupIdOf(task));
    const naming = groups.find(({ related_task }) => related_task === task.number);
    if (naming && named?.related_task !== task.number) moved.set(task, naming.group_id);
  }
  return moved;
}

export function withGroup(todo: Snapshot, text: string, task: Task, groupId: string): string {
  return editTask(text, todo.folder, task.number, { fields: { [GROUP_FIELD]: groupId } });
}

/** The registry's text once these tasks have their new numbers. Undefined if it names none of them. */
export async function renumberRelatedTasks(
  todo: Snapshot,
  numbers: ReadonlyMap<Task, { number: number }>,
): Promise<string | undefined> {
  const registry = await readRegistry(todo);
  if (!registry) return undefined;

  const { errors, error_groups } = registry.book;
  let isChanged = false;
  for (const group of error_groups) {
    const task = taskOf(group, todo.tasks);
    const number = task && numbers.get(task)?.number;
    if (!task || number === undefined) continue;

    const members = errors.filter(
      ({ id, related_task }) => related_task === task.number && group.error_ids.includes(id),
    );
    for (const record of [group, ...members]) record.related_task = number;
    isChanged = true;
  }
  return isChanged ? formatFile(registry, registry.text) : undefined;
}

/** A group's task has the group's cause in its title, which tells it from another with the same number. */
function taskOf({ related_task, root_cause }: ErrorGroup, tasks: readonly Task[]): Task | undefined {
  const candidates = tasks.filter((task) => task.number === related_task && groupIdOf(task));
  if (candidates.length === 1) return candidates[0];

  return candidates.find(({ title }) => title.includes(root_cause.slice(0, 100)));
}
