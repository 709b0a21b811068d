// Keeps the clock of a turn. It runs while any of its sessions is at work and none waits for the user.

import { topOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import { isAtWork, newTurnBudget, type TurnBudget } from "./state.js";

/** The turn with its clock brought up to now, so that `working` can be changed. */
export function turnOf(runtime: Runtime, top: string): TurnBudget {
  const state = stateOf(runtime, top);
  const now = Date.now();

  state.turnBudget ??= newTurnBudget(now);
  const turn = state.turnBudget;

  const waitsForUser = Object.keys(turn.working).some((session) => runtime.memory.turns.get(session)?.waits.length);
  if (isAtWork(turn) && !waitsForUser) turn.workedMs += Math.max(0, now - turn.countedAt);
  turn.countedAt = now;
  return turn;
}

/** A message from the user starts a turn. One to a subagent is part of the turn above it. */
export async function startBudget(runtime: Runtime, session: string): Promise<void> {
  const top = await topOf(runtime, session);

  if (session === top) {
    const state = stateOf(runtime, top);
    state.turnBudget = newTurnBudget(Date.now());
    // Another process may have worked in this session since.
    state.spending = undefined;
  }
  markWorking(runtime, top, session);
}

export function markWorking(runtime: Runtime, top: string, session: string): void {
  turnOf(runtime, top).working[session] ??= Date.now();
  runtime.memory.timedTurns.add(top);
}

/** The session's turn ended at the time `at`. Work that began later belongs to its next turn. */
export async function markIdle(runtime: Runtime, session: string, at: number): Promise<void> {
  const top = await topOf(runtime, session);
  const turn = turnOf(runtime, top);
  if ((turn.working[session] ?? 0) > at) return;

  delete turn.working[session];
  if (session === top && turn.isEnding) Object.assign(turn, { working: {}, isEnding: false });
}
