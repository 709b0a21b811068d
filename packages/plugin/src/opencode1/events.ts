import type { Adapter } from "./adapter.js";
import { noticeQuestionEvent } from "./asking.js";
import { noticeFailure } from "./calls.js";
import { ABORTED, isFinalReply } from "./messages.js";
import { noticeUndo } from "./revert.js";
import { followTask } from "./subagents.js";
import type { HostEvent, MessageInfo, Part, SessionInfo } from "./types.js";
import { noticeUsage } from "./usage.js";

/** Tells the engine what the host's events say. The host does not wait for this, so it starts all its work at once. */
export function noticeEvent(adapter: Adapter, { type, properties }: HostEvent): void {
  const { engine, connection } = adapter;
  const session = properties.sessionID ?? "";
  const delegation = engine.delegations.ofChild(session);

  if (type.startsWith("permission.")) noticeQuestionEvent(adapter, { type, properties });

  switch (type) {
    case "session.created": {
      const { id, parentID } = properties.info as SessionInfo;
      engine.sessionCreated(id, parentID ?? null);
      break;
    }
    case "session.deleted": {
      const { id } = properties.info as SessionInfo;
      engine.sessionDeleted(id);
      connection.sessions.delete(id);
      break;
    }
    case "session.diff":
      connection.sessions.get(session).hasNewDiff = true;
      break;
    case "message.removed":
    case "message.part.removed":
      // This is how an undo is made final.
      connection.sessions.get(session).isUndone = false;
      break;
    case "session.updated":
      noticeUndo(adapter, properties.info as SessionInfo);
      break;
    case "session.idle":
      // A compaction that was stopped early must not pass the next request off as its own.
      connection.sessions.get(session).compaction = "none";
      engine.turnEnded(session, Date.now());
      break;
    case "message.updated":
      noticeMessage(adapter, properties.info as MessageInfo);
      break;
    case "message.part.updated":
      noticePart(adapter, properties.part as Part);
      break;
    case "message.part.delta":
      engine.turns.modelWrote(session, String(properties.partID), String(properties.delta));
      break;
    case "session.status": {
      const status = properties.status as { type: string; next: number };
      if (status.type === "retry") engine.turns.providerRetries(session, status.next);
      break;
    }
    case "permission.asked":
      engine.turns.userAsked(session, String(properties.id), true);
      delegation?.childAsked(String(properties.id), `permission (${properties.permission})`);
      break;
    case "question.asked":
      engine.turns.userAsked(session, String(properties.id), true);
      delegation?.childAsked(String(properties.id), "an answer");
      break;
    case "permission.replied":
    case "question.replied":
    case "question.rejected":
      engine.turns.userAsked(session, String(properties.requestID), false);
      delegation?.userAnswered(String(properties.requestID));
      break;
  }
}

function noticeMessage({ engine, connection }: Adapter, info: MessageInfo): void {
  // Nothing else tells that the user stopped a background task.
  const delegation = engine.delegations.ofChild(info.sessionID);
  if (info.error?.name === ABORTED && delegation?.isBackground) delegation.stop();

  // The event can come more than once for one reply.
  const session = connection.sessions.get(info.sessionID);
  if (isFinalReply(info) && connection.finalReply?.message !== info.id) {
    connection.finalReply = { session: info.sessionID, message: info.id, text: session.reply };
  }
  if (!isFinalReply(info) || !session.reply) return;

  engine.modelReplied(info.sessionID, session.reply);
  session.reply = "";
}

function noticePart(adapter: Adapter, part: Part): void {
  const { engine } = adapter;

  engine.turns.modelSpoke(part.sessionID);
  // The host sends no event for a piece of a call's arguments. The part stays pending until the last has come.
  if (part.tool) engine.turns.argumentsStreaming(part.sessionID, part.id, part.state?.status === "pending");
  if (part.type === "compaction" && !part.auto) engine.turns.userCompacts(part.sessionID);

  if (part.tool === "task") engine.faults.inBackground("delegation", () => followTask(adapter, part));
  noticeFailure(adapter, part);
  noticeUsage(adapter, part);
}
