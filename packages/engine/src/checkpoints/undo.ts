import { relative, sep } from "node:path";
import { parseTodo, type Task } from "@idumb/workflow";
import { inTurn } from "../memory.js";
import type { Runtime } from "../runtime.js";
import {
  type Copies,
  copyUsersFiles,
  keepUsersFiles,
  keptIn,
  TASK_INDEX,
  USERS_FILES,
  type UsersTask,
} from "./users-files.js";

const QUEUE = "the user's files";

/** Keeps the user's files as a turn leaves them, for an undo to come. */
export function prepareForUndo(runtime: Runtime): Promise<void> {
  const copies = copyUsersFiles(runtime);

  return inTurn(runtime.memory, QUEUE, () => keepUsersFiles(runtime, copies));
}

/** The host's own undo or redo has put back the files at these absolute paths, or all. What was the user's in them returns. */
export function filesUndone(runtime: Runtime, paths: readonly string[] | "all"): Promise<void> {
  return inTurn(runtime.memory, QUEUE, async () => {
    const { copies } = await keptIn(runtime.workspace).read();

    const kept = await putBack(runtime, copies, paths === "all" ? Object.keys(copies) : namesOf(runtime, paths));
    await keepUsersFiles(runtime);

    if (kept.length > 0) runtime.host.notify(`Your own changes to ${kept.join(", ")} were kept.`, "info");
  });
}

/** Has the host revert, without losing what is the user's. Gives the files that went back, from the root. */
export function keepingUsersFiles(runtime: Runtime, revert: () => Promise<string[]>): Promise<string[]> {
  const work = async (): Promise<string[]> => {
    const copies = copyUsersFiles(runtime);
    await runtime.faults.attempt("the rewind", () => keepUsersFiles(runtime, copies));

    let reverted: string[];
    let kept: string[];
    try {
      reverted = namesOf(runtime, await revert());
    } finally {
      // A revert that fails half way names no files.
      kept = await putBack(runtime, copies, Object.keys(copies));
    }
    return reverted.filter((path) => !kept.includes(path) && !USERS_FILES.includes(path));
  };

  return inTurn(runtime.memory, QUEUE, () => runtime.workspace.storage.withLock("anchor-book", work));
}

function namesOf({ workspace }: Runtime, paths: readonly string[]): string[] {
  return paths.map((path) => relative(workspace.root, path).replaceAll(sep, "/"));
}

/** Gives the files that it wrote. */
async function putBack(runtime: Runtime, copies: Copies, reverted: readonly string[]): Promise<string[]> {
  const now = copyUsersFiles(runtime);
  const changed = Object.keys(copies).filter((path) => reverted.includes(path) && copies[path] !== now[path]);

  const settings = changed.filter((path) => USERS_FILES.includes(path));
  for (const path of settings) await write(runtime, copies, path);

  const todo = changed.find((path) => !USERS_FILES.includes(path) && path !== TASK_INDEX);
  const tasks = todo === undefined ? [] : await putBackTasks(runtime, copies, todo);

  return [...settings, ...tasks];
}

/**
 * TODO.md is the user's and the agent's. If the revert took a task, an edit or a status that the user gave, the file returns
 * whole, and then the statuses that the agent set go back once more.
 */
async function putBackTasks(runtime: Runtime, copies: Copies, todo: string): Promise<string[]> {
  const { board, workspace, faults } = runtime;

  const { tasks: users, edited = [] } = await keptIn(workspace).read();
  const before = parseTodo(Buffer.from(copies[todo] ?? "", "base64").toString(), ".");
  const reverted = await board.list();

  const lost = users.filter((task) => wasTaken(task, statusesOf(before), statusesOf(reverted)));
  const isEditLost = edited.some((number) => detailsOf(before, number) !== detailsOf(reverted, number));
  if (lost.length === 0 && !isEditLost) return [];

  const files = [todo, TASK_INDEX].filter((path) => path in copies);
  for (const path of files) await write(runtime, copies, path);

  for (const { number, status } of before) {
    const earlier = reverted.find((task) => task.number === number);
    const isUsers = users.some((task) => task.number === String(number) && task.status === status);
    if (!earlier || earlier.status === status || isUsers) continue;

    await faults.attempt("an undo", () => board.putBack(number, earlier));
  }
  return files;
}

function wasTaken({ number, status }: UsersTask, before: Map<string, string>, after: Map<string, string>): boolean {
  if (!after.has(number)) return before.has(number);

  return before.get(number) === status && after.get(number) !== status;
}

/** All that `task edit` can change, as text to compare. */
function detailsOf(tasks: readonly Task[], number: string): string {
  const found = tasks.flatMap((task) => [task, ...task.subtasks]).find((task) => String(task.number) === number);
  const keys = [
    "title",
    "description",
    "level",
    "parent",
    "dependencies",
    "priority",
    "language",
    "file",
    "line",
    "agent",
  ];

  return JSON.stringify(found ?? null, keys);
}

function statusesOf(tasks: readonly Task[]): Map<string, string> {
  const all = tasks.flatMap((task) => [task, ...task.subtasks]);

  return new Map(all.map(({ number, status }) => [String(number), status]));
}

function write({ workspace }: Runtime, copies: Copies, path: string): Promise<void> {
  return workspace.storage.write(path, Buffer.from(copies[path] ?? "", "base64"));
}
