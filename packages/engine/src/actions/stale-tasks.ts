import { stalenessOf } from "@idumb/core";
import type { Project } from "../project.js";
import { tasksInProgress } from "./tasks/board.js";

/** The tasks in progress that nobody has touched for `staleness.hours`. Finished and waiting ones never go stale. */
export async function staleTasks(project: Project): Promise<Set<number>> {
  const { hours } = project.workspace.settings.staleness;
  const now = new Date();

  const dated = await project.board.withDates(await tasksInProgress(project));
  const stale = dated.filter((task) => stalenessOf(task, now, hours).isStale);
  return new Set(stale.map(({ number }) => number));
}
