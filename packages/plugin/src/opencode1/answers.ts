import type { Connection } from "./adapter.js";

/** Shows text to the user alone, with no model request. */
export async function postAnswer(connection: Connection, id: string, text: string, isError: boolean): Promise<void> {
  const { client, sessions } = connection;

  // A message would cost a busy session a request, and would make an `/undo` final.
  const info = await client.session(id);
  if (info.revert || (await client.isBusy(id))) return client.toast(text, isError ? "error" : "info");

  const posted = await client.promptAsIs(info, { noReply: true, parts: [{ type: "text", text, ignored: true }] });
  const session = sessions.get(id);
  if (!session.agent) session.earlyAnswers.push(...posted.parts);
}

/**
 * The host names a session only if its first request has exactly one visible user message, and it counts answers.
 * So they are hidden from the user's first message until the request is on its way.
 */
export async function setEarlyAnswersHidden(
  { client, sessions }: Connection,
  id: string,
  isHidden: boolean,
): Promise<void> {
  const session = sessions.get(id);
  if (session.areEarlyAnswersHidden === isHidden || session.earlyAnswers.length === 0) return;

  session.areEarlyAnswersHidden = isHidden;
  const parts = isHidden ? session.earlyAnswers : session.earlyAnswers.splice(0);
  // An answer that the user has since undone is gone, and needs no hiding.
  await Promise.allSettled(parts.map((part) => client.updatePart({ ...part, synthetic: isHidden })));
}
