import { stalenessOf, type Workspace } from "@idumb/core";
import { boardOf, tasksInProgress } from "./tasks/board.js";

/** The tasks in progress that nobody has touched for `staleness.hours`. Finished and waiting ones never go stale. */
export async function staleTasks(workspace: Workspace): Promise<Set<number>> {
  const [now, { hours }] = [new Date(), workspace.settings.staleness];
  const dated = await boardOf(workspace).withDates(await tasksInProgress(workspace));
  return new Set(dated.filter((task) => stalenessOf(task, now, hours).isStale).map(({ number }) => number));
}
