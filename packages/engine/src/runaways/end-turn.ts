import type { Code } from "@idumb/core";
import { stopRun } from "../delegation/ending.js";
import { runOfChild } from "../delegation/run.js";
import { isWaived } from "../level.js";
import { type Runtime, recordWarning, stateOf } from "../runtime.js";

/**
 * Ends a session's turn as a failure: it goes on the record, the user is told, and `opencode run` exits non-zero. A
 * subagent's caller is told instead, and goes on. `message` says what happened and what the user can do.
 * False at the `observe` level, where it is only recorded.
 */
export async function endTurn(runtime: Runtime, session: string, code: Code, message: string): Promise<boolean> {
  const { workspace, memory, host } = runtime;
  const reason = workspace.secrets.maskRecord(message);
  if (await isWaived(workspace, { code, reason }, session)) return false;

  const run = runOfChild(memory.runs, session);
  if (run) {
    stopRun(runtime, run, { kind: "error", runaway: code, message: reason });
    return true;
  }

  const text = `${code}: ${reason}`;
  await recordWarning(runtime, session, code, reason);
  host.notify(text, "error");
  // Whoever left a turn to run has missed the toast.
  stateOf(runtime, session).waitingAnswers.push(text);

  await (host.failTurn ? host.failTurn(session, text) : host.interrupt(session));
  return true;
}
