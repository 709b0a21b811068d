import type { Refusal } from "@idumb/core";
import { stopRun } from "../delegation/ending.js";
import { endTurn } from "../runaways/end-turn.js";
import { type Runtime, recordWarning } from "../runtime.js";
import { turnOf } from "./turn.js";

/** Ends the work of a top-level session and of all its subagents, of which some may run on after its turn. */
export async function stopForBudget(runtime: Runtime, top: string, { code, reason, next }: Refusal): Promise<void> {
  const { host, memory } = runtime;
  const message = `${reason} iDumb ended the turn. ${next}`;
  const runs = memory.runs.filter((run) => run.top === top);

  if (await host.isBusy(top)) {
    await endTurn(runtime, top, code, message);
  } else {
    // No end of a turn will follow, and a subagent's notice can start another.
    Object.assign(turnOf(runtime, top), { working: {}, isEnding: false });
    if (runs.length === 0) return;

    host.notify(`${code}: ${message}`, "error");
    await recordWarning(runtime, top, code, message);
  }

  for (const run of runs) {
    if (memory.runs.includes(run)) stopRun(runtime, run, { kind: "interrupted", cause: reason });
  }
}
