import { inheritIfFork } from "./forks.js";
import { type Runtime, stateOf } from "./runtime.js";
import type { Caller } from "./session-state.js";

/** Null for a top-level session. The host is asked only once. */
export async function parentOf(runtime: Runtime, session: string): Promise<string | null> {
  const state = stateOf(runtime, session);

  if (state.parent === undefined) state.parent = await runtime.host.parentOf(session);
  return state.parent;
}

/** The session's id, then its parent's, up to the top-level session. */
export async function lineageOf(runtime: Runtime, session: string): Promise<string[]> {
  const parent = await parentOf(runtime, session);
  if (parent) return [session, ...(await lineageOf(runtime, parent))];

  // Whoever asks for a lineage goes on to read its anchors, so a fork must have them by now.
  await inheritIfFork(runtime, session);
  return [session];
}

export async function topOf(runtime: Runtime, session: string): Promise<string> {
  const lineage = await lineageOf(runtime, session);
  return lineage.at(-1) ?? session;
}

/** The agent that makes the session's tool calls now. */
export async function agentOf(runtime: Runtime, session: string): Promise<string> {
  return stateOf(runtime, session).agent ?? runtime.host.agentOf(session);
}

/** The agents that a session works for, nearest first. */
export async function callersOf(runtime: Runtime, session: string): Promise<Caller[]> {
  const callers: Caller[] = [];
  // Resumed sessions can call one another in a ring.
  const seen = new Set([session]);

  let caller = await callerOf(runtime, session);
  while (caller && !seen.has(caller.session)) {
    callers.push(caller);
    seen.add(caller.session);
    caller = await callerOf(runtime, caller.session);
  }
  return callers;
}

async function callerOf(runtime: Runtime, session: string): Promise<Caller | undefined> {
  const { caller } = stateOf(runtime, session);
  if (caller) return caller;

  const parent = await parentOf(runtime, session);
  return parent ? { session: parent, agent: await agentOf(runtime, parent) } : undefined;
}
