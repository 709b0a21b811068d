import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { excerpt, IdumbError } from "@idumb/core";
import { assertNoConflict } from "../merge/markers.js";
import { asTasks, replaceItems } from "../todo/adopt.js";
import { highestNumber, parseTodo } from "../todo/index.js";
import { scan } from "../todo/lines.js";
import { encodePath } from "../todo/text.js";
import type { Task } from "../todo/types.js";
import { nextNumber } from "./add.js";
import { type Checklist, checklistPaths, readChecklist } from "./checklists.js";
import { statOf } from "./files.js";
import { emptyIndex, syncIndex } from "./index-sync.js";
import type { TaskNumbers } from "./numbers.js";
import { INDEX, readIndex } from "./task-index.js";
import type { Snapshot } from "./todo-file.js";
import type { Outcome } from "./types.js";

const MAX_ITEMS = 5000;

/** Turns TODO.md's own checkboxes into tasks where they stand, and copies other files' to its end. */
export async function planAdoption(
  todo: Snapshot,
  file: string | undefined,
  numbers: TaskNumbers,
): Promise<Outcome<Task[]>> {
  assertNoConflict(todo.path, todo.text);

  const paths = file === undefined ? checklistPaths(todo) : [pathInProject(todo, file)];
  const found = await Promise.all(paths.map((path) => readChecklist(todo, path)));
  const lists = found.filter(({ items }) => items.length > 0);
  if (lists.length === 0) return { writes: {}, result: [] };
  assertAdoptable(todo, lists);

  const index = await readIndex(todo.read);
  // A numbered heading that is copied along must not look like one of the new tasks.
  let next = Math.max(nextNumber(todo, index), ...lists.map((list) => highestNumber(textOf(list)) + 1));
  const taken = new Set<number>();
  const take = (): number => {
    const number = numbers.take(next);
    taken.add(number);
    next = number + 1;
    return number;
  };

  let text = todo.text;
  for (const list of lists) {
    const isOwn = list.path === todo.path;
    const tasks = asTasks(list.items, list.items.map(take), isOwn ? undefined : `\`${encodePath(list.path)}\``);
    text = isOwn ? replaceItems(list.source, list.items, tasks) : appended(text, copyOf(list, tasks));
  }

  const tasks = parseTodo(text, todo.folder);
  const added = tasks.filter(({ number }) => taken.has(number));
  if (added.length !== taken.size) {
    throw new IdumbError("refused", "A code fence or a comment that is never closed would hide some tasks. Close it.");
  }

  const indexText = syncIndex(index ?? emptyIndex(), index ? added : tasks, next, todo.now);
  return { writes: { [todo.path]: text, [INDEX]: indexText }, result: added };
}

function pathInProject({ root, path }: Snapshot, file: string): string {
  const inside = relative(root, resolve(root, file)).replaceAll(sep, "/");
  const stats = inside.startsWith("../") || isAbsolute(inside) ? undefined : statOf(join(root, inside));
  if (!stats?.isFile()) throw new IdumbError("usage", `"${excerpt(file, 200)}" is no file in this project.`);

  // A link, or another spelling on a disk that ignores case, may lead to TODO.md itself.
  const todo = statOf(join(root, path));
  return todo?.ino === stats.ino && todo.dev === stats.dev ? path : inside;
}

function assertAdoptable(todo: Snapshot, lists: readonly Checklist[]): void {
  const count = lists.reduce((sum, { items }) => sum + items.length, 0);
  if (count > MAX_ITEMS) {
    throw new IdumbError("refused", `There are ${count} items, and at most ${MAX_ITEMS} can be adopted at once.`);
  }

  for (const list of lists.filter(({ path }) => path !== todo.path)) {
    assertNoConflict(list.path, textOf(list));
    if (parseTodo(textOf(list), ".").length === 0) continue;

    throw new IdumbError("refused", `${list.path} has numbered tasks of its own. Move those to ${todo.path} first.`);
  }
}

function textOf({ source }: Checklist): string {
  return source.lines.map(({ text, end }) => text + end).join("");
}

/** The whole file the first time, and later only its new items. */
function copyOf({ path, source, items, isKnown, record }: Checklist, tasks: readonly string[][]): string[] {
  const opening = [`## From \`${encodePath(path)}\``, record, ""];
  if (isKnown) return [...opening, ...tasks.flatMap((task, position) => (position > 0 ? ["", ...task] : task))];

  const { lines } = scan(replaceItems(source, items, tasks).trimEnd());
  const texts = lines.map(({ text }) => text);

  // Front matter is only that at the top of a file, so here it becomes a block of code.
  const hasFrontMatter = lines[0]?.isHidden && texts[0]?.trim() === "---";
  const end = hasFrontMatter ? texts.findIndex((text, index) => index > 0 && /^(---|\.\.\.)\s*$/.test(text)) + 1 : 0;
  const frontMatter = end > 0 ? ["~~~~~yaml", ...texts.slice(0, end), "~~~~~"] : [];

  return [...opening, ...frontMatter, ...texts.slice(end)];
}

function appended(text: string, added: readonly string[]): string {
  const lineEnd = /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
  const { closer } = scan(text);

  return [text.trimEnd() || "# TODO", ...(closer ? [closer] : []), "", ...added, ""].join(lineEnd);
}
