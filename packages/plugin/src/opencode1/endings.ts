// The end of a turn. This host has no hook for it, so each text of the model's is reviewed as if it were the last.

import type { Adapter } from "./adapter.js";
import { isRun } from "./failing.js";
import { printAnswer } from "./script.js";

const MESSAGES_SEARCHED = 3;

/** The model has finished a text. A message that is posted now keeps the turn going. */
export async function reviewText(adapter: Adapter, id: string, messageID: string): Promise<void> {
  const { engine, connection } = adapter;
  const { client } = connection;
  const session = connection.sessions.get(id);
  if (session.compaction === "summary" || session.isReplySentBack) return;

  // Some providers end the text only after they have begun its calls.
  const hasCalls = async (): Promise<boolean> => {
    const messages = await client.messages(id, MESSAGES_SEARCHED);
    return messages.some(({ info, parts }) => info.id === messageID && parts.some(({ type }) => type === "tool"));
  };

  const verdict = await engine.turnEnding({ session: id, text: session.reply, timing: "unsure", hasCalls });
  if (verdict.kind !== "sendBack") return;

  session.isReplySentBack = true;
  await client.promptAsIs(id, { noReply: true, parts: [{ type: "text", text: verdict.text, synthetic: true }] });
  void client.toast(verdict.title, "warning");
}

/** The reply was sent back, and a tool call has followed it all the same. */
export function noticeCallAfterText({ engine, connection }: Adapter, id: string): void {
  if (connection.sessions.get(id).isReplySentBack) engine.replyWentOn(id);
}

/** `opencode run` is about to exit. Only now is it certain which reply was the last, so that one sets the exit code. */
export async function settleRun({ engine, connection }: Adapter): Promise<void> {
  if (!isRun() || !connection.finalReply || connection.hasFailedRun) return;

  const { session, text } = connection.finalReply;
  const verdict = await engine.turnEnding({ session, text, timing: "over" });
  if (verdict.kind !== "fails") return;

  printAnswer(verdict.message, true);
  connection.hasFailedRun = true;
}
