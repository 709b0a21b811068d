import { frame } from "@idumb/core";
import { reviewTodoEdits, type TodoSnapshot } from "../actions/tasks/edited-statuses.js";
import { budgetWarning } from "../budgets/enforce.js";
import { endedCheckOf, recordCheck } from "../calls/checks.js";
import { finishNamedFiles } from "../calls/effects.js";
import type { ToolResult } from "../calls/tool-call.js";
import { endTrackedCall } from "../calls/tracking-end.js";
import { markPassedCheck } from "../checkpoints/timeline.js";
import { runOfChild } from "../delegation/run.js";
import { showWorkStage } from "../delegation/stages.js";
import { inTurn } from "../memory.js";
import { notePassedRuns } from "../rules/passed-runs.js";
import { announce, type Runtime, stateOf } from "../runtime.js";
import { reviewAfterCall } from "../safety/precaution-review.js";
import { contextOf } from "../session-context.js";
import type { CallRef, OpenCall } from "../session-state.js";
import { notesOnResult } from "../signals/calls.js";
import { noteTestChanges, noteTestChangesSoFar } from "../weakening/watch.js";

/** A tool ended, well or not. Gives the notes to add to its result. A second report of one call is passed over. */
export async function afterTool(runtime: Runtime, { session, id }: CallRef, result: ToolResult): Promise<string[]> {
  const { faults } = runtime;
  const state = stateOf(runtime, session);

  const call = state.openCalls.find((open) => open.id === id);
  if (!call) return [];
  state.openCalls = state.openCalls.filter((open) => open !== call);
  const { todoBefore, watched } = call;
  const check = await faults.attempt("checks", () => endedCheckOf(runtime.workspace.root, call, result));

  if (!call.isTracked) await faults.attempt("weakened tests", () => noteTestChanges(runtime, session, call, result));

  const taskNotes =
    todoBefore && (await faults.attempt("TODO.md", () => holdTodoEdits(runtime, session, call, result, todoBefore)));

  const tracked = call.isTracked
    ? await faults.attempt("change tracking", () => endTrackedCall(runtime, session, call, { ...result, check }))
    : undefined;
  const changes = tracked?.changes;
  const ruleNotes = tracked?.refusal ? [frame("NOTE", tracked.refusal.message)] : [];
  if (call.namedFiles) await faults.attempt("change tracking", () => finishNamedFiles(runtime, session, call, result));

  const lossNotes = await faults.attempt("saved copies", () =>
    reviewAfterCall(runtime, session, call, result, changes),
  );

  const signalNotes =
    watched && (await faults.attempt("signals", () => notesOnResult(runtime, session, watched, result, changes)));

  await faults.attempt("required runs", () => notePassedRuns(runtime, session, call, result));

  if (check) await faults.attempt("checks", () => recordCheck(runtime, session, call.startedAt, check));
  const hasPassedAsItIs = check?.result === "passed" && !check.editedAfter;
  if (hasPassedAsItIs) await faults.attempt("checkpoints", () => markPassedCheck(runtime, session, check));

  await faults.attempt("the workflow", () => showWorkStage(runtime, runOfChild(runtime.memory.runs, session)));

  const budgetNotes = await faults.attempt("budgets", () => budgetWarning(runtime, session));

  return [...ruleNotes, ...(lossNotes ?? []), ...(taskNotes ?? []), ...(signalNotes ?? []), ...(budgetNotes ?? [])];
}

/** Holds an agent that edited TODO.md itself to the same check as one that used the tool. */
async function holdTodoEdits(
  runtime: Runtime,
  session: string,
  call: OpenCall,
  result: ToolResult,
  before: TodoSnapshot,
): Promise<string[]> {
  const { agent } = call;

  // One at a time, so that parallel edits do not run the check twice.
  const { notes, refusals } = await inTurn(runtime.memory, "TODO.md", async () => {
    const context = await contextOf(runtime, session, "tool");
    const weakenedTests = async (task: number, isStep: boolean): Promise<string[]> => {
      await noteTestChangesSoFar(runtime, session, call, result);
      return (await context.weakenedTests?.(task, isStep)) ?? [];
    };

    return reviewTodoEdits({ ...context, agent, weakenedTests }, before);
  });

  for (const refusal of refusals) await announce(runtime, refusal, session, agent);
  return notes;
}
