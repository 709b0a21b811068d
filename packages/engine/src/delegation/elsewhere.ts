import { uptime } from "node:os";
import { type Delegation, Refusal } from "@idumb/core";
import { Registry } from "@idumb/delegation";
import type { Runtime } from "../runtime.js";

/** Throws a Refusal if another OpenCode on this project is running a step of the task. */
export async function assertNotRunningElsewhere({ workspace, memory }: Runtime, task: number): Promise<void> {
  const ownIds = new Set(memory.runs.map(({ record }) => record.id));
  // After a reboot, some other program may have the id of the process that a record names.
  const bootedAt = Date.now() - uptime() * 1000;

  const isRival = ({ id, status, job, createdAt }: Delegation): boolean =>
    status === "running" && job?.task === task && !ownIds.has(id) && Date.parse(createdAt) > bootedAt;

  for (const session of await workspace.sessionIds()) {
    const records = await new Registry(workspace, session).list().catch(() => []);
    const rival = records.find(isRival);
    if (!rival) continue;

    const pid = Number.parseInt(rival.owner ?? "", 10);
    const reason = `Another OpenCode (process ${pid}) is running /${rival.job?.step} for task ${task}.`;
    throw new Refusal("INVALID_TRANSITION", reason, "Wait until it ends, or stop it there.");
  }
}
