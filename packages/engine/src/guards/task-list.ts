import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { decodeText, type FileWrite, Workspace } from "@idumb/core";
import { readToolUse } from "@idumb/enforcement";
import { lostTasks, parseTodo, TaskBoard } from "@idumb/workflow";
import { lossRefusal } from "../actions/tasks/lost.js";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";
import { afterWrites, type Forecast } from "./task-list/edits.js";
import { afterShell, mayReachTodo, writes } from "./task-list/shell.js";

/**
 * Stops a call that would take tasks out of TODO.md of which git has no copy. What cannot be foreseen, such as an
 * in-place editor, passes here, and `putBackLostTasks` looks at the result.
 */
export const taskList: Guard = async (use, { call, facts, job, settings }) => {
  if (!call || !facts || job) return ALLOW;

  const { place } = facts;
  const { root } = place;
  if (!call.acts.some((act) => mayReachTodo(act, root))) return ALLOW;

  const board = new TaskBoard(new Workspace(root));
  const path = board.todoPath();
  // A file that iDumb cannot read holds no task that it knows of.
  const atRisk = await board.uncommitted().catch(() => []);
  if (atRisk.length === 0) return ALLOW;

  let forecast: Forecast | undefined;
  if (use.kind === "write") {
    const isOfTodo = (change: FileWrite): boolean =>
      readToolUse({ ...use, changes: [change] }, place, settings.gate)?.acts.some((act) => writes(act, path)) ?? false;
    forecast = afterWrites(decodeText(await readFile(join(root, path))), use.changes.filter(isOfTodo));
  } else if (use.kind === "shell") forecast = await afterShell(use.command, call.acts, root, path);
  if (!forecast) return ALLOW;

  const remaining = parseTodo(forecast.text, posix.dirname(path));
  const titlesNow = new Set((await board.list()).map(({ title }) => title));
  const isReplaced = forecast.isReplaced && !remaining.some(({ title }) => titlesNow.has(title));

  const lost = lostTasks(atRisk, remaining, isReplaced);
  return denyIf(lost.length > 0 ? lossRefusal(path, lost, "that this call would take out") : undefined);
};
