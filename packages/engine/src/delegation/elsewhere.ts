import { uptime } from "node:os";
import { type Delegation, Refusal, type Workspace } from "@idumb/core";
import { Registry } from "@idumb/delegation";
import type { Runtime } from "../runtime.js";

/** Throws a Refusal if another OpenCode on this project is running a step of the task. */
export async function assertNotRunningElsewhere({ workspace, memory }: Runtime, task: number): Promise<void> {
  const ownIds = new Set(memory.runs.map(({ record }) => record.id));
  const rival = await runningStepOf(workspace, task, ownIds);
  if (!rival) return;

  const pid = Number.parseInt(rival.owner ?? "", 10);
  const reason = `Another OpenCode (process ${pid}) is running /${rival.job?.step} for task ${task}.`;
  throw new Refusal("INVALID_TRANSITION", reason, "Wait until it ends, or stop it there.");
}

/** The record of a step that some process is running for the task, other than those in `ownIds`. */
export async function runningStepOf(
  workspace: Workspace,
  task: number,
  ownIds: ReadonlySet<string> = new Set(),
): Promise<Delegation | undefined> {
  // After a reboot, some other program may have the id of the process that a record names.
  const bootedAt = Date.now() - uptime() * 1000;

  const isRival = ({ id, status, job, createdAt }: Delegation): boolean =>
    status === "running" && job?.task === task && !ownIds.has(id) && Date.parse(createdAt) > bootedAt;

  for (const session of await workspace.sessionIds()) {
    const records = await new Registry(workspace, session).list().catch(() => []);
    const rival = records.find(isRival);
    if (rival) return rival;
  }
  return undefined;
}
