import { excerpt, type FileChange, type Refusal } from "@idumb/core";
import { noteLoopRefusal, noteResult } from "@idumb/enforcement";
import type { ToolCall, ToolResult } from "../calls/tool-call.js";
import { stopRun } from "../delegation/ending.js";
import { runOfChild } from "../delegation/run.js";
import { journal, type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { raise } from "./raise.js";
import { scopeOf } from "./scope.js";

type Watched = NonNullable<OpenCall["watched"]>;

/** Looks for loops, confusion and drift in a call's result. `changes` is known only for a tracked call. */
export async function notesOnResult(
  runtime: Runtime,
  session: string,
  watched: Watched,
  { text, isFailure }: ToolResult,
  changes?: readonly FileChange[],
): Promise<string[]> {
  const change = changeKeyOf(watched, isFailure, changes);
  const isEdit = change !== undefined && watched.paths.length > 0;
  const scope = isEdit ? await scopeOf(runtime, session) : undefined;

  const { callHistory } = stateOf(runtime, session);
  const findings = noteResult(callHistory, watched, { output: text, isFailure, change, scope: scope?.paths });

  const notes: string[] = [];
  for (const finding of findings) {
    const note = await raise(runtime, session, finding, scope?.focus);
    if (note) notes.push(note);
  }
  return notes;
}

/** What a call changed, as a key. Unless it was tracked, a call that may write is taken to have done so. */
function changeKeyOf(watched: Watched, isFailure: boolean, changes?: readonly FileChange[]): string | undefined {
  if (changes && watched.use.kind === "shell") {
    return changes.map(({ path, after }) => path + after).join() || undefined;
  }
  return watched.mayWrite && !isFailure ? watched.key : undefined;
}

/** Counts a refused repetition, and ends the turn of an agent that will not let go of it. */
export async function escalateLoop(runtime: Runtime, { session, agent }: ToolCall, refusal: Refusal): Promise<void> {
  const { host, faults, memory } = runtime;
  const state = stateOf(runtime, session);
  if (!noteLoopRefusal(state.callHistory).shouldEndTurn) return;

  const code = "LOOP_DETECTED";
  const message = `${code}: ${agent} kept repeating a call, so its turn was ended. ${excerpt(refusal.reason, 300)}`;
  const advice = "Give it a new lead, or return to a checkpoint with /idumb:rewind.";
  host.notify(`${message} ${advice}`, "error");
  await journal(runtime, session, { type: "escalation", code, agent, message });

  const run = runOfChild(memory.runs, session);
  if (run) {
    stopRun(runtime, run, { kind: "invalid", code, faults: [message] });
    return;
  }

  state.waitingAnswers.push(`${message}\n${advice}`);
  // The host waits for this very call before it stops, so the call must not wait for the host.
  faults.inBackground("loops", () => host.interrupt(session));
}
