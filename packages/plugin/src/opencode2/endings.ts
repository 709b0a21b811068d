// The end of a turn, in the session that the user talks to.

import type { Adapter } from "./adapter.js";
import { failTurn } from "./failing.js";
import { lastReplyOf } from "./history.js";
import type { IdleEvent } from "./types.js";

/** A turn is about to end. A message that is added now keeps it going. */
export async function reviewReply({ engine, connection }: Adapter, { sessionID }: IdleEvent): Promise<void> {
  const { context, state } = connection;
  // The turn may have been ended already, as for its budget.
  if (state.sessions.get(sessionID).failure || engine.delegations.ofChild(sessionID)) return;

  const { text } = await lastReplyOf(context, sessionID);
  const verdict = await engine.turnEnding({ session: sessionID, text, timing: "final" });

  if (verdict.kind === "sendBack") {
    await context.session.synthetic({ sessionID, text: verdict.text, description: verdict.title });
  }
  if (verdict.kind === "fails") failTurn(connection, sessionID, verdict.message);
}
