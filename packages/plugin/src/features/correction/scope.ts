import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Shelves } from "@idumb/anchors";
import { type Anchor, excerpt } from "@idumb/core";
import { pathsIn } from "@idumb/enforcement";
import type { Task } from "@idumb/workflow";
import type { Context } from "../../actions/context.js";
import { boardOf, startedTask, titleOf } from "../../actions/tasks/board.js";

const taskPaths = new WeakMap<Task, string[]>();
const shelfFoci = new WeakMap<readonly Anchor[], Anchor[]>();

/** The files that the session's task and focus anchors name, and how to say what it is working on. */
export async function scopeOf(context: Context, shelves: Shelves): Promise<{ paths: string[]; focus: string }> {
  const foci = Object.values(shelves).flatMap(fociIn);
  const task = await startedTask(context).catch(() => undefined);
  if (task && !taskPaths.has(task)) taskPaths.set(task, await pathsOf(context, task));
  return {
    paths: [...((task && taskPaths.get(task)) ?? []), ...foci.flatMap(({ content }) => pathsIn(content))],
    focus: [
      ...(task ? [`task ${titleOf(task)}`] : []),
      ...foci.slice(-3).map(({ content }) => excerpt(content, 160)),
    ].join("; "),
  };
}

function fociIn(shelf: readonly Anchor[]): Anchor[] {
  const foci = shelfFoci.get(shelf) ?? shelf.filter(({ type }) => type === "focus");
  if (shelf.length > 0) shelfFoci.set(shelf, foci);
  return foci;
}

async function pathsOf({ workspace }: Context, task: Task): Promise<string[]> {
  const plan = await boardOf(workspace).planOf(task);
  const planText = plan ? await readFile(join(workspace.root, plan.path), "utf8") : "";
  const named = [task, ...task.subtasks].flatMap(({ file }) => file ?? []);
  // A task that names only its own artifacts says nothing of where the work lies.
  return [...named, ...pathsIn(`${task.text}\n${planText}`)].filter(
    (path) => !/\.opencode\/|(^|\/)(reports|plans|summaries)\//.test(path),
  );
}
