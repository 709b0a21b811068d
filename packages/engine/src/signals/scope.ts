import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { excerpt } from "@idumb/core";
import { pathsIn } from "@idumb/enforcement";
import type { Task } from "@idumb/workflow";
import { startedTask, titleOf } from "../actions/tasks/board.js";
import type { Project } from "../project.js";
import { anchorsOf, type Runtime } from "../runtime.js";
import { contextOf } from "../session-context.js";

const ARTIFACT = /\.opencode\/|(^|\/)(reports|plans|summaries)\//;

/** The work in hand. */
export interface Scope {
  /** The files that the session's task and focus anchors name. */
  paths: string[];
  /** How to say what the session is working on. */
  focus: string;
}

export async function scopeOf(runtime: Runtime, session: string): Promise<Scope> {
  const context = await contextOf(runtime, session, "tool");
  const anchors = Object.values(await anchorsOf(runtime, context.lineage)).flat();
  const focused = anchors.filter(({ type }) => type === "focus").map(({ content }) => content);
  const task = await startedTask(context).catch(() => undefined);

  const taskPaths = task ? await pathsOfTask(runtime, task) : [];
  const taskName = task ? [`task ${titleOf(task)}`] : [];

  return {
    paths: [...taskPaths, ...focused.flatMap((content) => pathsIn(content))],
    focus: [...taskName, ...focused.slice(-3).map((content) => excerpt(content, 160))].join("; "),
  };
}

async function pathsOfTask({ workspace, board }: Project, task: Task): Promise<string[]> {
  const plan = await board.planOf(task);
  const planText = plan ? await readFile(join(workspace.root, plan.path), "utf8") : "";
  const named = [task, ...task.subtasks].flatMap(({ file }) => file ?? []);

  // A task that names only its own artifacts says nothing of where the work lies.
  return [...named, ...pathsIn(`${task.text}\n${planText}`)].filter((path) => !ARTIFACT.test(path));
}
