import type { Workspace } from "@idumb/core";
import { TaskLedger } from "@idumb/workflow";

/** Notes that a top-level session works on a task from this time on, unless it did before. */
export async function noteWorkOn(workspace: Workspace, task: number, top: string, since: number): Promise<void> {
  const ledger = new TaskLedger(workspace, task);
  const { workedSince = {} } = await ledger.notes();

  if (since < (workedSince[top] ?? Number.POSITIVE_INFINITY)) {
    await ledger.annotate({ workedSince: { ...workedSince, [top]: since } });
  }
}
