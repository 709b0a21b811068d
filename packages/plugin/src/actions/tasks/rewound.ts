import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "@idumb/core";
import { type Artifact, markerOf, type Task } from "@idumb/workflow";
import { boardOf, lineOf } from "./board.js";
import { STEPS } from "./steps.js";

/**
 * A workflow command sets its status outside the host's snapshots. Where a rewind has removed that step's artifact,
 * this sets the status of the last step whose artifact is left. Gives a line for each task.
 */
export async function reopenRewound(workspace: Workspace, restored: readonly string[]): Promise<string[]> {
  const board = boardOf(workspace);
  const exists = ({ path }: Artifact): boolean => existsSync(join(workspace.root, path));
  const isUndone = ({ status, artifacts }: Task): boolean =>
    Object.values(STEPS).some(
      ({ done, kind }) =>
        done === status && artifacts.some((one) => one.kind === kind && restored.includes(one.path) && !exists(one)),
    );
  const lines: string[] = [];
  for (const undone of (await board.list()).filter(isUndone)) {
    const left = undone.artifacts.filter(exists).map(({ kind }) => kind);
    const status = [STEPS.plan, STEPS.research].find(({ kind }) => left.includes(kind))?.done ?? "not_started";
    if (status === undone.status) continue;
    const built = undone.status === "completed" ? ((await board.planOf(undone))?.phases ?? []) : [];
    const phases = Object.fromEntries(built.map(({ number }) => [number, "not_started"]));
    const { task, previous } = await board.change(undone.number, { by: "user", status, phases });
    const message = `Task ${lineOf(task)}, was ${markerOf(previous)}`;
    await workspace.note(undefined, { type: "task", task: task.number, message });
    lines.push(message);
  }
  return lines;
}
