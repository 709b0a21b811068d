import { isJsonObject, messageOf } from "@idumb/core";
import type { Failure } from "@idumb/delegation";
import { type DelegationHandle, STOPPED_BY_USER } from "@idumb/engine";
import type { Adapter } from "./adapter.js";
import { unansweredIn } from "./conversation.js";
import { lastReplyOf } from "./history.js";
import { partId } from "./metadata.js";
import type { Execute, IdleEvent, PluginContext, RequestMessage, ToolContext, ToolResult } from "./types.js";

/** The message by which the host tells a caller that its background subagent has ended. */
const NOTICE = /^<subagent sessionID="([^"]+)" state="\w+"/;
const CLOSING_TAG = "</subagent>";
const MAX_RESULT_BYTES = 50_000;
const MAX_RESULT_LINES = 2000;
const SENT_BACK = "iDumb sent the answer back";

/** A turn is about to end. A subagent whose answer does not stand is sent back within the same turn. */
export async function beforeIdle({ engine, connection }: Adapter, { sessionID, background }: IdleEvent): Promise<void> {
  const { context } = connection;
  const { text } = await lastReplyOf(context, sessionID);
  if (text) engine.modelReplied(sessionID, text);

  // Work of its own will wake the session again, so this need not be its last word.
  const delegation = engine.delegations.ofChild(sessionID);
  if (!delegation || background.some((work) => work.sessionID === sessionID)) return;

  const request = await delegation.review(text);
  if (request !== undefined) await context.session.synthetic({ sessionID, text: request, description: SENT_BACK });
}

/** Wraps the host's `subagent` tool, which alone knows a call's child before that child starts. */
export function watchingSubagents(adapter: Adapter, original: Execute): Execute {
  return async (input, call) => {
    const delegation = adapter.engine.delegations.ofCall({
      session: call.sessionID,
      id: partId(call.messageID, call.id),
    });
    if (!delegation) return original(input, call);

    const stop = (): void => delegation.stop();
    call.signal.addEventListener("abort", stop);
    try {
      return await runSubagent(adapter.connection.context, delegation, () =>
        original(input, linking(call, delegation)),
      );
    } finally {
      call.signal.removeEventListener("abort", stop);
    }
  };
}

function linking(call: ToolContext, delegation: DelegationHandle): ToolContext {
  return {
    ...call,
    progress(update) {
      if (typeof update.sessionID === "string") delegation.childStarted(update.sessionID);
      return call.progress(update);
    },
  };
}

async function runSubagent(
  context: PluginContext,
  delegation: DelegationHandle,
  run: () => Promise<ToolResult>,
): Promise<ToolResult> {
  let result: ToolResult;
  try {
    result = await run();
  } catch (error) {
    // With no child, the host refused the call or the user did, and the host must see its own error.
    const hasChild = delegation.record.childSession !== undefined;
    const failure = hasChild ? await failureOf(context, delegation) : undefined;
    const text = await delegation.end({ failure: failure ?? { kind: "error", message: messageOf(error) } });
    if (!hasChild || text === undefined) throw error;

    return resultWith(delegation, text);
  }

  if (isJsonObject(result.output) && result.output.status === "running") {
    delegation.wentToBackground();
    return result;
  }

  const text = await finishDelegation(context, delegation);
  return text === undefined ? result : resultWith(delegation, text);
}

function resultWith({ record }: DelegationHandle, text: string): ToolResult {
  const metadata = { sessionID: record.childSession, status: "completed" };
  const content = isTooLong(text) ? withReceiptFirst(text) : text;

  return { content, output: { ...metadata, output: content }, metadata };
}

function isTooLong(text: string): boolean {
  return Buffer.byteLength(text) > MAX_RESULT_BYTES || text.split("\n").length > MAX_RESULT_LINES;
}

/** The host keeps only the start of a long result, so what iDumb adds behind the child's text moves to the front. */
function withReceiptFirst(text: string): string {
  const end = text.indexOf(CLOSING_TAG) + CLOSING_TAG.length;
  return `${text.slice(end)}\n${text.slice(0, end)}`.trimStart();
}

/** Ends a delegation whose child has gone idle, and gives its result. `keepsResult` is as for `end`. */
export async function finishDelegation(
  context: PluginContext,
  delegation: DelegationHandle,
  keepsResult = false,
): Promise<string | undefined> {
  const sessionID = delegation.record.childSession ?? "";

  // Mostly the idle hook has reviewed the answer. It has not if the child failed, or left work running.
  while (!delegation.isReviewed && !delegation.isStopped) {
    const failure = await failureOf(context, delegation);
    if (failure) return delegation.end({ failure, keepsResult });

    const request = await delegation.review((await lastReplyOf(context, sessionID)).text);
    if (request === undefined) break;

    await context.session.synthetic({ sessionID, text: request, description: SENT_BACK });
    await context.session.wait({ sessionID });
  }
  return delegation.end({ keepsResult });
}

/** Why the child's last turn ended without an answer, if it did. */
async function failureOf(context: PluginContext, { record }: DelegationHandle): Promise<Failure | undefined> {
  const sessionID = record.childSession ?? "";
  await context.session.wait({ sessionID });

  const { outcome } = await context.session.get({ sessionID });
  if (outcome === "interrupted") return STOPPED_BY_USER;
  if (outcome !== "failed") return undefined;

  const { error = "Its turn failed." } = await lastReplyOf(context, sessionID);
  return { kind: "error", message: error };
}

/** Gives each notice of a background subagent that has no stored result yet the checked result of its child. */
export async function placeBackgroundResults(
  { engine, connection }: Adapter,
  session: string,
  messages: readonly RequestMessage[],
): Promise<void> {
  const { delegations } = engine;

  // A notice that the model has already answered must stay as the model saw it.
  for (const { id, role, metadata, content } of unansweredIn(messages)) {
    const child = role === "user" && !metadata ? NOTICE.exec(content[0]?.text ?? "")?.[1] : undefined;
    if (!id || !child) continue;

    const part = partId(id, 0);
    const isPlaced = (await delegations.storedResults(session)).has(part);
    if (isPlaced || (await delegations.placeResult(session, child, part))) continue;

    const running = delegations.ofChild(child);
    if (running?.isBackground) await finishDelegation(connection.context, running);
    await delegations.placeResult(session, child, part);
  }
}
