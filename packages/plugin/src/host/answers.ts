import type { HostClient } from "./client.js";
import { type LiveSession, slot } from "./sessions.js";
import type { Part } from "./types.js";

/** Thrown from the command hook. It is the one way to keep the host from asking the model. */
export class Answered extends Error {
  override readonly name: string = "Answered";
}

/** Answers that were posted before the user's first message. */
const openers = slot(() => ({ parts: [] as Part[], isHidden: false }));

const waiting = slot((): string[] => []);

/** Shows text to the user alone, with no model request. */
export async function answer(client: HostClient, session: LiveSession, text: string, isError = false): Promise<void> {
  // A message would cost a busy session a request, and would make an `/undo` final.
  const info = await client.session(session.id);
  if (info.revert || (await client.isBusy(session.id))) return client.toast(text, isError ? "error" : "info");
  const posted = await client.promptAsIs(info, { noReply: true, parts: [{ type: "text", text, ignored: true }] });
  if (!session.agent) session.get(openers).parts.push(...posted.parts);
}

/** Keeps an answer until the turn has ended, when showing it costs no request. */
export function answerWhenIdle(session: LiveSession, text: string): void {
  session.get(waiting).push(text);
}

export async function postWaitingAnswers(client: HostClient, session: LiveSession): Promise<void> {
  for (const text of session.get(waiting).splice(0)) await answer(client, session, text);
}

/**
 * The host names a session only if its first request has exactly one visible user message, and it counts answers.
 * So they are hidden from the user's first message until the request is on its way.
 */
export function setOpenersHidden(
  client: HostClient,
  session: LiveSession,
  isHidden: boolean,
): Promise<unknown> | undefined {
  const state = session.get(openers);
  if (state.isHidden === isHidden || state.parts.length === 0) return undefined;
  state.isHidden = isHidden;
  const parts = isHidden ? state.parts : state.parts.splice(0);
  // An answer that the user has since undone is gone, and needs no hiding.
  return Promise.allSettled(parts.map((part) => client.updatePart({ ...part, synthetic: isHidden })));
}
