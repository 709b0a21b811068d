// `opencode run` prints a turn's first error and nothing else of a plugin's. An interruption's error gives no reason,
// so a turn is made to fail with iDumb's own: in the reply that is streaming, or else at its next request.

import type { Connection } from "./adapter.js";
import { ANSWER_TEXT } from "./metadata.js";

/** A turn that has not failed by then waits for a tool or for a reply's headers, which only an interruption ends. */
const INTERRUPT_AFTER_MS = 1500;

export function failTurn({ context, state }: Connection, sessionID: string, text: string): void {
  const session = state.sessions.get(sessionID);
  const failure = { text, at: Date.now() };

  session.failure = failure;
  session.reply?.abort(new Error(text));

  const interrupt = (): void => {
    // It fails only if the session or the host is gone, and the turn with it.
    if (session.failure === failure) context.session.interrupt({ sessionID }).catch(() => {});
  };
  setTimeout(interrupt, INTERRUPT_AFTER_MS).unref();
}

/** For a hook that comes before a request. The host fails the turn with the error, and sends nothing. */
export function throwIfFailed({ state }: Connection, sessionID: string): void {
  const { failure } = state.sessions.get(sessionID);
  if (failure) throw new Error(failure.text);
}

/** For the end of the idle hook, where a throw does not reach `run`. The request that this asks for fails instead. */
export async function wakeIfFailed({ context, state }: Connection, sessionID: string): Promise<void> {
  if (state.sessions.get(sessionID).failure) await context.session.synthetic({ sessionID, text: ANSWER_TEXT });
}

/** The turn ended at the time `at`, or a new one began. */
export function forgetFailure({ state }: Connection, sessionID: string, at: number): void {
  const session = state.sessions.get(sessionID);
  if (session.failure && session.failure.at <= at) session.failure = undefined;
}

export async function registerFailing({ context, state }: Connection): Promise<void> {
  await context.session.hook("http.response", (event) => {
    const { sessionID, kind, response } = event;
    if (!response.ok || !response.body || (kind !== "primary" && kind !== "compaction")) return;

    const reply = new AbortController();
    state.sessions.get(sessionID).reply = reply;
    event.response = new Response(response.body.pipeThrough(new TransformStream(), { signal: reply.signal }), response);
  });

  await context.session.hook("retry", (event) => {
    // To the host, a reply that iDumb broke off is a lost connection.
    if (state.sessions.get(event.sessionID).failure) event.decision = { retry: false };
  });
}
