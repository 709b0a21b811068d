import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Store, Workspace } from "@idumb/core";
import type { Subtask, Task } from "@idumb/workflow";
import * as z from "zod";
import type { Project } from "../project.js";

/** Only the user decides what these hold. */
export const USERS_FILES = [".idumb/brain/anchors.json", ".idumb/brain/config.json"];
export const TASK_INDEX = ".opencode/specs/state.json";

const MAX_TASKS = 200;

/** Files in base64, by their path from the root. One that does not exist is left out. */
export type Copies = Record<string, string>;

const keptSchema = z.looseObject({
  copies: z.record(z.string(), z.string()),
  /** The tasks that the user added or set, each with the status that they last gave it. */
  tasks: z.array(z.object({ number: z.string(), status: z.string() })),
  /** The numbers of the tasks that the user edited, removed or adopted. */
  edited: z.array(z.string()).optional(),
});
type Kept = z.infer<typeof keptSchema>;
export type UsersTask = Kept["tasks"][number];

/**
 * A host's undo puts back every file that changed during a turn, whoever changed it, and tells of it only afterwards.
 * So what the user's files held before must be on disk already.
 */
export function keptIn({ storage }: Workspace): Store<Kept> {
  return storage.store(".idumb/backups/before-undo.json", {
    version: 1,
    schema: keptSchema,
    empty: () => ({ copies: {}, tasks: [] }),
  });
}

/** Synchronous, so that an undo which follows at once cannot get in first. */
export function copyUsersFiles({ workspace, board }: Project): Copies {
  const copies: Copies = {};

  for (const path of [...USERS_FILES, board.todoPath(), TASK_INDEX]) {
    try {
      copies[path] = readFileSync(join(workspace.root, path), "base64");
    } catch {
      // What cannot be read cannot be put back, and is reported by whoever needs its content.
    }
  }
  return copies;
}

/** Keeps the user's files as they are now. Call it at the end of a turn, and after each of the user's changes. */
export async function keepUsersFiles(project: Project, copies: Copies = copyUsersFiles(project)): Promise<void> {
  const store = keptIn(project.workspace);
  if (isDeepStrictEqual(copies, (await store.read()).copies)) return;

  await store.update((kept) => ({ ...kept, copies }));
}

/** As `keepUsersFiles`, after the user added this task or set its status. */
export async function keepUsersTask(project: Project, task: Task | Subtask): Promise<void> {
  const number = String(task.number);

  await keptIn(project.workspace).update((kept) => {
    const others = kept.tasks.filter((old) => old.number !== number);
    const tasks = [...others, { number, status: task.status }].slice(-MAX_TASKS);

    return { ...kept, copies: copyUsersFiles(project), tasks };
  });
}

/** The same, after the user edited, removed or adopted this task. That is stored by now, so this never fails. */
export async function keepUsersEdit(project: Project, number: number | string): Promise<void> {
  const update = (kept: Kept): Kept => {
    const edited = [...new Set([...(kept.edited ?? []), String(number)])].slice(-MAX_TASKS);

    return { ...kept, copies: copyUsersFiles(project), edited };
  };

  await keptIn(project.workspace)
    .update(update)
    .catch(() => {});
}
