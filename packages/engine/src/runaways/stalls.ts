import { advance } from "@idumb/delegation";
import { runOfChild } from "../delegation/run.js";
import { type Runtime, stateOf } from "../runtime.js";
import { endTurn } from "./end-turn.js";
import { isSilent, type LifeSigns } from "./silence.js";
import type { TurnWatch } from "./watch.js";

/** A host tells nothing of a call's arguments while they come, so a stall in them is found late, but it is found. */
const ARGUMENTS_FACTOR = 3;
const MIN_ARGUMENTS_SECONDS = 120;
/** After a longer gap this process was asleep or too busy to hear the model. */
const MAX_TICK_MS = 500;

/** Moves a turn's clock on, and ends the turn once its model has been silent for too long. */
export function advanceTurn(runtime: Runtime, session: string, watch: TurnWatch, now: number): void {
  const state = stateOf(runtime, session);
  // A subagent's silence is held to the limits of its delegation.
  const isSubagent = runOfChild(runtime.memory.runs, session) !== undefined;
  const isExcused = isSubagent || watch.isPreparing || watch.ownWork > 0;
  const activityBy = (signs: LifeSigns) => (!isExcused && isSilent(signs, state, now) ? "silent" : "working");

  const passed = Math.min(now - watch.tickedAt, MAX_TICK_MS);
  watch.clock = advance(watch.clock, passed, activityBy(watch));
  watch.argumentsClock = advance(watch.argumentsClock, passed, activityBy({ ...watch, unfinishedCalls: [] }));
  watch.tickedAt = now;
  watch.hasSpoken = false;

  const silence = silenceOverLimit(watch, runtime.workspace.settings.turn.idleSeconds);
  if (!silence || watch.hasRunAway) return;

  watch.hasRunAway = true;
  runtime.faults.inBackground("a stalled turn", () => endStalledTurn(runtime, session, watch, silence));
}

function silenceOverLimit({ clock, argumentsClock }: TurnWatch, idleSeconds: number): string | undefined {
  if (idleSeconds === 0) return undefined;
  if (clock.silentMs >= idleSeconds * 1000) return `sent nothing for ${idleSeconds} s`;

  const seconds = Math.max(idleSeconds * ARGUMENTS_FACTOR, MIN_ARGUMENTS_SECONDS);
  return argumentsClock.silentMs >= seconds * 1000 ? `left a tool call unfinished for ${seconds} s` : undefined;
}

async function endStalledTurn(runtime: Runtime, session: string, watch: TurnWatch, silence: string): Promise<void> {
  const { host, memory } = runtime;

  const isBusy = await host.isBusy(session);
  if (memory.turns.get(session) !== watch) return;
  if (!isBusy) {
    // The host never told of the turn's end.
    memory.turns.delete(session);
    return;
  }

  const next = "Send a message to go on. For a slow model, wait longer with /idumb:config turn.idleSeconds <n>.";
  await endTurn(runtime, session, "STALLED", `The model ${silence}, so iDumb ended the turn. ${next}`);
}
