import { type TokenUsage, usedTokens } from "../shared/tokens.js";
import type { ReportedUsage } from "../shared/usage.js";
import { type Adapter, type Connection, claimSession } from "./adapter.js";
import { endCall } from "./calls.js";
import { forgetFailure } from "./failing.js";
import { partId } from "./metadata.js";
import { noticeUndo } from "./revert.js";
import { finishDelegation } from "./subagents.js";
import type { HostEvent } from "./types.js";
import { reportTotal } from "./usage.js";

/** Tells the engine what the host's events say, until the host ends the stream. They come a little after the hooks. */
export async function followEvents(adapter: Adapter): Promise<void> {
  for await (const event of adapter.connection.context.event.subscribe()) {
    adapter.engine.faults.inBackground(event.type, () => noticeEvent(adapter, event));
  }
}

/** Tells the engine of a session, once. The first session of a folder is created before the plugin is loaded. */
export function introduceSession({ engine, connection }: Adapter, id: string, parent: string | undefined): void {
  const session = claimSession(connection, id);
  if (session.isKnown) return;

  session.isKnown = true;
  engine.sessionCreated(id, parent ?? null);
}

async function noticeEvent(adapter: Adapter, event: HostEvent): Promise<void> {
  const { engine, connection } = adapter;
  const { type, created, data } = event;

  const form = data.form as { id: string; sessionID: string } | undefined;
  const id = data.sessionID ?? form?.sessionID ?? "";
  if (type === "session.created" && (data.location as { directory: string }).directory === connection.directory) {
    introduceSession(adapter, id, data.parentID as string | undefined);
  }

  if (type === "session.forked" && (await isOwn(connection, id))) introduceSession(adapter, id, undefined);
  if (type.startsWith("session.revert.") && (await isOwn(connection, id))) await noticeUndo(adapter, id, event);

  // Every folder's events arrive here, those of other projects too.
  if (connection.state.sessions.peek(id)?.directory !== connection.directory) return;
  const session = connection.state.sessions.get(id);
  const delegation = engine.delegations.ofChild(id);

  switch (type) {
    case "session.deleted":
      engine.sessionDeleted(id);
      connection.state.sessions.delete(id);
      break;
    case "session.execution.succeeded":
    case "session.execution.failed":
    case "session.execution.interrupted":
      forgetFailure(connection, id, created);
      engine.turnEnded(id, created);
      await endBackgroundRun(adapter, id, created);
      break;
    case "session.usage.updated":
      await reportTotal(adapter, id, data as ReportedUsage);
      break;
    case "session.step.ended":
      session.usedTokens = usedTokens(data.tokens as TokenUsage);
      break;
    case "session.compaction.started":
      session.usedTokens = 0;
      if (data.reason === "manual") engine.turns.userCompacts(id);
      break;
    case "session.tool.failed": {
      const call = partId(String(data.assistantMessageID), String(data.id));
      await endCall(adapter, id, call, { text: (data.error as { message: string }).message, isFailure: true });
      break;
    }
    case "session.retry.scheduled":
      engine.turns.providerRetries(id, Number(data.at));
      break;
    case "session.tool.input.started":
    case "session.tool.input.ended":
      engine.turns.argumentsStreaming(id, String(data.id), type.endsWith(".started"));
      break;
    case "session.text.delta":
    case "session.reasoning.delta":
      engine.turns.modelWrote(id, `${type} ${data.assistantMessageID} ${data.ordinal}`, String(data.delta));
      break;
    case "session.compaction.delta":
      engine.turns.modelWrote(id, type, String(data.text));
      break;
    case "permission.asked":
      engine.turns.userAsked(id, String(data.id), true);
      delegation?.childAsked(String(data.id), `permission (${data.action})`);
      break;
    case "form.created":
      engine.turns.userAsked(id, form?.id ?? "", true);
      delegation?.childAsked(form?.id ?? "", "an answer");
      break;
    case "permission.replied":
    case "form.replied":
    case "form.cancelled":
      engine.turns.userAsked(id, String(data.requestID ?? data.id), false);
      delegation?.userAnswered(String(data.requestID ?? data.id));
      break;
    default:
      if (type.endsWith(".delta")) engine.turns.modelSpoke(id);
  }
}

/** Asks the host, since a session can be forked or undone before any hook has run for it in this process. */
async function isOwn({ context, directory }: Connection, sessionID: string): Promise<boolean> {
  return (await context.session.get({ sessionID })).location?.directory === directory;
}

/** A background child's turn has ended. Its caller may be busy for long, and the child's clock must not run on. */
async function endBackgroundRun({ engine, connection }: Adapter, child: string, at: number): Promise<void> {
  const delegation = engine.delegations.ofChild(child);
  if (!delegation?.isBackground || Date.parse(delegation.record.createdAt) > at) return;

  await finishDelegation(connection.context, delegation);
}
