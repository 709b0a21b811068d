import { escapeMarkers, excerpt, plural, Refusal } from "@idumb/core";
import { lostTasks, type Task } from "@idumb/workflow";
import { isWaived } from "../../level.js";
import type { Project } from "../../project.js";
import type { Context } from "../context.js";

export const TODO_PATH: RegExp = /(^|\/)todo\.md$/i;

const MAX_NAMED = 5;

export type KeptTask = Pick<Task, "number" | "title" | "status" | "text">;

export async function tasksToKeep({ board }: Project): Promise<KeptTask[]> {
  const tasks = await board.uncommitted();
  return tasks.map(({ number, title, status, text }) => ({ number, title, status, text }));
}

/** `outcome` ends the sentence. The next step needs no tool but the one that the agent has just used. */
export function lossRefusal(path: string, lost: readonly KeptTask[], outcome: string): Refusal {
  const names = lost.slice(0, MAX_NAMED).map(({ number, title }) => `${number}. ${excerpt(title, 60)}`);
  const listed = escapeMarkers(names.join("; ")) + (lost.length > MAX_NAMED ? "; …" : "");

  return new Refusal(
    "PROTECTED_FILE",
    `${path} is the user's task list, and git has no copy of ${plural(lost.length, "task")} (${listed}) ${outcome}.`,
    "Keep those tasks in the file: change only the lines you need, add to its end, or put your notes in another file. If they are to go, ask the user to remove them.",
  );
}

/** For what no guard can foresee, such as `sed -i` or a script. Gives a refusal if it had to put tasks back. */
export async function putBackLostTasks(context: Context, before: readonly KeptTask[]): Promise<Refusal | undefined> {
  if (before.length === 0) return undefined;

  const { workspace, board, lineage, agent } = context;
  const remaining = await board.list();
  const lost = lostTasks(before, remaining, remaining.length === 0);
  if (lost.length === 0) return undefined;

  const refusal = lossRefusal(board.todoPath(), lost, "that this call took out, so they were put back at its end");
  if (await isWaived(workspace, refusal, lineage[0], agent)) return undefined;

  await board.restore(lost);
  return refusal;
}
