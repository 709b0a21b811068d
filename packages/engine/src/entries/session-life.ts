import { excerpt, plural } from "@idumb/core";
import { writeExport } from "../actions/export.js";
import { pruneSessions } from "../actions/retention.js";
import { validate } from "../actions/validate.js";
import { markIdle } from "../budgets/turn.js";
import { abandonCalls } from "../calls/tracking-end.js";
import { prepareForUndo } from "../checkpoints/undo.js";
import { STOPPED_BY_USER, stopRun, stopsSettled } from "../delegation/ending.js";
import { runOfChild, runsMadeBy } from "../delegation/run.js";
import { inheritIfFork } from "../forks.js";
import { giveReceipt } from "../receipts/turn.js";
import { type Runtime, stateOf } from "../runtime.js";
import { storeOf } from "../safety/precaution.js";
import { reviewAfterTurn } from "../safety/precaution-review.js";
import { recordFlow } from "../styles/flow.js";
import { stopReview } from "../verify/review.js";

/** A session was created. A top-level one has the project validated, and the turn does not wait for that. */
export function sessionCreated(runtime: Runtime, session: string, parent: string | null): void {
  stateOf(runtime, session).parent = parent;

  if (parent !== null) return;

  // A fork gets its origin's anchors as they are now, and not as they are at its first message.
  runtime.faults.inBackground("a fork's anchors", () => inheritIfFork(runtime, session));
  runtime.faults.inBackground("validation", () => tidyProject(runtime, session));
  runtime.faults.inBackground("saved copies", () => storeOf(runtime).tidy());
}

/**
 * A turn ended at the time `at`, however it ended. This may be told more than once, and after the next turn has
 * begun, so only what was started by then is closed.
 */
export function turnEnded(runtime: Runtime, session: string, at: number): void {
  const { faults, memory } = runtime;
  const state = stateOf(runtime, session);

  stopReview(runtime, session, at);

  // A caller's turn ends under a foreground delegation only when it is stopped.
  for (const run of runsMadeBy(memory.runs, session)) {
    if (!run.isBackground && Date.parse(run.record.createdAt) <= at) stopRun(runtime, run, STOPPED_BY_USER);
  }

  const ownRun = runOfChild(memory.runs, session);
  if (ownRun) ownRun.waits = [];
  // A top-level session that was resumed as a subagent is the user's again.
  if (state.parent === null) state.caller = undefined;

  // The receipt follows these two, which complete the record and may raise a toast that matters more.
  const tracking = faults.attempt("change tracking", () => abandonCalls(runtime, session, at));
  const review = faults.attempt("saved copies", () => reviewAfterTurn(runtime, session, at));
  faults.inBackground("the receipt", async () => {
    await Promise.all([tracking, review, stopsSettled(runtime, session)]);
    await giveReceipt(runtime, session);
  });

  faults.inBackground("budgets", () => markIdle(runtime, session, at));
  faults.inBackground("undo", () => prepareForUndo(runtime));
  faults.inBackground("answers", () => postWaitingAnswers(runtime, session));
  faults.inBackground("style compliance", () => recordFlow(runtime, session));
  faults.inBackground("the export", () => exportIfWorked(runtime, session));
}

/** Exports every session that has worked. A host can exit before it tells of the last turn's end. */
export async function exportAll(runtime: Runtime): Promise<void> {
  for (const session of runtime.memory.unexported) {
    await runtime.faults.attempt("the export", () => exportIfWorked(runtime, session));
  }
}

async function exportIfWorked(runtime: Runtime, session: string): Promise<void> {
  if (runtime.memory.unexported.delete(session)) await writeExport(runtime, session);
}

async function postWaitingAnswers(runtime: Runtime, session: string): Promise<void> {
  const answers = stateOf(runtime, session).waitingAnswers.splice(0);

  for (const text of answers) await runtime.host.tell(session, text, false);
}

/** Shows the findings that the previous validation did not have, and removes old sessions. */
async function tidyProject(runtime: Runtime, session: string): Promise<void> {
  const { workspace, board, styles, host, faults } = runtime;

  const { data } = await validate({ workspace, board, styles, invokedVia: "slash", lineage: [session] }, false);
  const [first, ...more] = data.fresh.filter(({ message }) => !faults.hasWarned(message));
  const rest = more.length > 0 ? ` And ${plural(more.length, "more finding")}.` : "";
  if (first) host.notify(`${excerpt(first.message, 300)}${rest} Run \`idumb validate\`.`, "warning");

  await pruneSessions(workspace, [session]);
}
