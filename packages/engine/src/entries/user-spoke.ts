import { newCallHistory } from "@idumb/enforcement";
import { startBudget } from "../budgets/turn.js";
import { briefChild } from "../delegation/begin.js";
import { stopsSettled } from "../delegation/ending.js";
import { closeOrphans } from "../delegation/recovery.js";
import { runOfChild } from "../delegation/run.js";
import { nameSession } from "../receipts/title.js";
import { type Runtime, stateOf } from "../runtime.js";
import { noteOnMessage } from "../signals/contradictions.js";
import { takeReminder } from "../styles/compliance.js";
import { newTurnReview } from "../verify/state.js";

/** A message from the user's side, about to be stored. To a subagent, its caller is the user. */
export interface UserMessage {
  session: string;
  agent: string;
  /** What the user typed in it, if anything. */
  typed: string;
  /** The host or a plugin wrote all of it, so it starts no new turn. */
  isAutomatic: boolean;
}

/** Gives the text to store with the message, which the model sees and the user does not. */
export async function userSpoke(runtime: Runtime, message: UserMessage): Promise<string[]> {
  const { faults, memory } = runtime;
  const { session, agent, typed, isAutomatic } = message;
  const state = stateOf(runtime, session);

  state.usedTools = false;
  const reminder = await faults.attempt("style compliance", () => takeReminder(runtime, session, agent));

  if (!isAutomatic) await startTurn(runtime, session);
  const conflict = isAutomatic
    ? undefined
    : await faults.attempt("contradictions", () => noteOnMessage(runtime, session, typed));

  const notes = [reminder, conflict].filter((note) => note !== undefined);
  const run = runOfChild(memory.runs, session);
  if (run) return [...notes, ...briefChild(run)];

  faults.inBackground("the session's title", () => nameSession(runtime, session, typed));

  // The host could run a stopped delegation again with this message, unless it has been closed.
  await stopsSettled(runtime, session);
  await faults.attempt("delegation", () => closeOrphans(runtime, session));
  return notes;
}

async function startTurn(runtime: Runtime, session: string): Promise<void> {
  const state = stateOf(runtime, session);

  state.review = newTurnReview(Date.now(), state.review);
  state.callHistory = newCallHistory();

  await runtime.faults.attempt("budgets", () => startBudget(runtime, session));
}
