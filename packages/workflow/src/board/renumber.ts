import { readdirSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join, posix } from "node:path";
import { excerpt, IdumbError, messageOf } from "@idumb/core";
import { ERRORS_PATH } from "../errors/registry/types.js";
import { type Renumbering, renumberTasks } from "../todo/renumber.js";
import type { Task } from "../todo/types.js";
import { nextNumber } from "./add.js";
import { clashesIn, linksOf, TodoHistory } from "./clashes.js";
import { renumberRelatedTasks } from "./error-links.js";
import { MAX_BYTES, SPECS, statOf } from "./files.js";
import { ownFolderName, slugOf } from "./folders.js";
import { JsonText, layoutOf } from "./json-text.js";
import type { TaskNumbers } from "./numbers.js";
import { type Entry, INDEX, LISTS, numberOfEntry, readIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import type { Outcome } from "./types.js";

interface Move {
  task: Task;
  number: number;
  /** The name of the task's folder, and the name that it gets. */
  folder: Rename | undefined;
  /** The task was made in this clone, so what iDumb keeps here under its number is its own. */
  isLocal: boolean;
}

interface Rename {
  from: string;
  to: string;
}

interface Renumbered {
  report: string[];
  /** Relative to the root. A transaction only writes, so these are left for `renameAll`. */
  renames: Rename[];
}

/** Gives new numbers to tasks that share one. The task that upstream knows keeps it, or else the first. */
export async function planRenumbering(todo: Snapshot, numbers: TaskNumbers): Promise<Outcome<Renumbered>> {
  const index = await readIndex(todo.read);
  const history = new TodoHistory(todo);
  const clashes = clashesIn(todo.tasks);

  const moves = new Map<Task, Move>();
  let lowest = nextNumber(todo, index);
  for (const clash of clashes.values()) {
    const published = await history.published(clash);

    for (const task of clash.filter((one) => one !== (published ?? clash[0]))) {
      const number = numbers.take(lowest);
      lowest = number + 1;

      const from = ownFolderName(todo.root, task, clash);
      const to = from?.replace(/^\d+/, (digits) => String(number).padStart(digits.length, "0"));
      moves.set(task, { task, number, folder: from && to ? { from, to } : undefined, isLocal: !!published });
    }
  }

  const report = [...moves.values()].map(({ task, number, folder }) => {
    const renumbered = `Renumbered task ${task.number} (${excerpt(task.title, 60)}) to ${number}.`;

    // `git commit -a` would record only that the old folder is gone.
    return folder ? `${renumbered} Its folder is now ${SPECS}/${folder.to}. Stage it with \`git add\`.` : renumbered;
  });

  const changes = new Map<number, Renumbering>();
  for (const task of todo.tasks) {
    const links = new Map<number, number>();

    for (const link of linksOf(task)) {
      const clash = clashes.get(link);
      if (!clash) continue;

      const known = await history.meantBy(task, clash);
      const meant = known ?? nearestAbove(task, clash);
      const number = (meant && moves.get(meant)?.number) ?? link;
      if (number !== link) links.set(link, number);

      const own = moves.get(task)?.number ?? task.number;
      if (!known)
        report.push(`Linked task ${own} to task ${number}. Check that: git cannot tell which ${link} it meant.`);
    }
    changes.set(task.sourceLine, { number: moves.get(task)?.number, links });
  }

  const all = [...moves.values()];
  const writes = { [todo.path]: renumberTasks(todo.text, changes) };
  if (index) writes[INDEX] = renumberEntries(index.text, all);

  const registry = await renumberRelatedTasks(todo, moves);
  if (registry) writes[ERRORS_PATH] = registry;

  const folders = all.flatMap(({ folder }) => folder ?? []);
  for (const path of folders.flatMap(({ from }) => documentsIn(todo.root, `${SPECS}/${from}`))) {
    writes[path] ??= (await todo.read(path, MAX_BYTES)) ?? "";
  }
  for (const [path, text] of Object.entries(writes)) writes[path] = withNewFolders(text, folders);

  return { writes, result: { report, renames: all.flatMap(renamesOf) } };
}

export async function renameAll(root: string, renames: readonly Rename[]): Promise<void> {
  for (const { from, to } of renames.filter((one) => statOf(join(root, one.from)))) {
    await rename(join(root, from), join(root, to)).catch((cause: unknown) => {
      const message = `Its task has a new number, but ${from} could not be renamed to ${to}: ${messageOf(cause)}`;
      throw new IdumbError("storage", message, { cause });
    });
  }
}

/** A merge keeps each side's new tasks together, and a task is mostly added after those that it needs. */
function nearestAbove(task: Task, clash: readonly Task[]): Task | undefined {
  return clash.filter(({ sourceLine }) => sourceLine < task.sourceLine).at(-1) ?? clash[0];
}

function renamesOf({ task, number, folder, isLocal }: Move): Rename[] {
  const renames = folder ? [{ from: `${SPECS}/${folder.from}`, to: `${SPECS}/${folder.to}` }] : [];
  if (isLocal) renames.push({ from: `.idumb/tasks/${task.number}.json`, to: `.idumb/tasks/${number}.json` });

  return renames;
}

function documentsIn(root: string, folder: string): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return documentsIn(root, path);

    return entry.isFile() && entry.name.endsWith(".md") ? [path] : [];
  });
}

function withNewFolders(text: string, folders: readonly Rename[]): string {
  const names = new Map(folders.map(({ from, to }) => [from, to]));

  return text.replace(/[\p{L}\p{N}\p{M}_-]+/gu, (word) => names.get(word) ?? word);
}

/** An entry that cannot be told by its name stays. The moved task then gets a new one, as any missing task does. */
function renumberEntries(text: string, moves: readonly Move[]): string {
  const json = new JsonText(text, layoutOf(text), 0);

  for (const member of LISTS.flatMap((name) => json.member(name) ?? [])) {
    if (!member.value.startsWith("[")) continue;

    json.edit(member, (list) => {
      for (const item of list.members.filter(({ value }) => value.startsWith("{"))) {
        const entry = JSON.parse(item.value) as Entry;
        const move = moves.find(({ task }) => {
          return numberOfEntry(entry) === task.number && entry.project_name === slugOf(task.title);
        });

        if (move) list.edit(item, (object) => object.set("project_number", move.number));
      }
    });
  }
  return json.toString();
}
