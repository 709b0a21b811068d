import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "@idumb/delegation";
import { type DelegationHandle, STOPPED_BY_USER } from "@idumb/engine";
import type { Adapter, Connection } from "./adapter.js";
import { ABORTED, lastText } from "./messages.js";
import { afterTaskOutput, parseTaskOutput, subtaskRefusalIn, withError } from "./task-tool.js";
import type { Message, Part, ToolResult } from "./types.js";

const ABORT_RETRY_MS = 100;

/** The `task` tool has returned: puts the checked result in place of the host's. */
export async function taskReturned(
  connection: Connection,
  delegation: DelegationHandle,
  result: ToolResult,
): Promise<void> {
  const output = parseTaskOutput(result.output ?? "");
  if (output) delegation.childStarted(output.child);

  if (output?.state === "running") {
    delegation.wentToBackground();
    return;
  }
  if (output) {
    result.output = (await settle(connection, delegation, output.text)) ?? result.output;
    return;
  }

  // The host cuts a long result, wrapper and all. All of it is checked, but prose stays as the host cut it.
  const [last] = await connection.client.messages(delegation.record.childSession ?? "", 1);
  const whole = lastText(last?.parts ?? []);
  const text = await settle(connection, delegation, whole);
  if (text !== undefined) result.output = whole && text.includes(whole) ? result.output + afterTaskOutput(text) : text;
}

/** The result of a background task comes as a message, in which the checked result takes its place. */
export async function checkBackgroundResults({ engine, connection }: Adapter, parts: readonly Part[]): Promise<void> {
  for (const part of parts.filter(({ synthetic }) => synthetic)) {
    const output = parseTaskOutput(part.text ?? "");
    const delegation = output && engine.delegations.ofChild(output.child);
    if (!output || !delegation?.isBackground) continue;

    const ending =
      output.state === "error"
        ? delegation.end({ failure: failureIn(output.text) })
        : settle(connection, delegation, output.text);
    part.text = (await ending) ?? part.text;
  }
}

/** Learns a delegation's child, or its failure, from the part that the host keeps for the call. */
export async function followTask({ engine }: Adapter, part: Part): Promise<void> {
  const session = part.sessionID;
  const { delegations } = engine;
  const delegation =
    delegations.ofCall({ session, id: part.id }) ?? delegations.ofCall({ session, id: part.callID ?? "" });
  // Some providers use one call id again and again.
  if (!delegation || (delegation.record.partId ?? part.id) !== part.id) return;

  const { status, metadata, error = "" } = part.state ?? {};
  if (typeof metadata?.sessionId === "string") delegation.childStarted(metadata.sessionId, part.id);
  if (status === "error") await delegation.end({ failure: failureIn(error) });
}

/** Puts iDumb's result in place of the host's bare error, in this request and in the stored history. */
export async function rewriteFailedTasks(
  adapter: Adapter,
  session: string,
  messages: readonly Message[],
): Promise<void> {
  const { engine, connection } = adapter;
  const isUnfinished = ({ tool, state }: Part): boolean => tool === "task" && state?.status !== "completed";

  // The request can outrun the event that tells of a failed call.
  const latest = messages.slice(-4).flatMap(({ parts }) => parts.filter(isUnfinished));
  await Promise.all(latest.map((part) => followTask(adapter, part)));

  const failed = messages.filter(({ parts }) => parts.some(isUnfinished));
  if (failed.length === 0) return;

  const results = await engine.delegations.storedResults(session);
  for (const { parts } of failed) {
    for (const [at, part] of parts.entries()) {
      const text = isUnfinished(part) && (subtaskRefusalIn(part.state?.error) ?? results.get(part.id));
      if (!text || text === part.state?.error) continue;

      const rewritten = withError(part, text);
      parts[at] = rewritten;
      engine.faults.inBackground("delegation", () => connection.client.updatePart(rewritten));
    }
  }
}

/** Sends the child back for as long as the engine asks, then ends the delegation. */
async function settle(
  connection: Connection,
  delegation: DelegationHandle,
  first: string,
): Promise<string | undefined> {
  let request = await delegation.review(first);

  while (request !== undefined) {
    const answer = await sendBack(connection, delegation, request);
    if (typeof answer !== "string") return delegation.end({ failure: answer });

    request = await delegation.review(answer);
  }
  return delegation.end();
}

async function sendBack(
  { client, sessions }: Connection,
  delegation: DelegationHandle,
  text: string,
): Promise<string | Failure> {
  const { childSession: child = "", target } = delegation.record;
  // Without `agent`, the child would go on as the default agent, with that agent's rights.
  const asking = client.prompt(child, {
    agent: target,
    model: sessions.get(child).model,
    parts: [{ type: "text", text }],
  });

  let reply: Message | undefined;
  try {
    // An abort that arrives before the prompt has started stops nothing, so it is repeated.
    while (!reply) {
      reply = await Promise.race([asking, sleep(ABORT_RETRY_MS, undefined)]);
      if (!reply && delegation.isStopped) await client.abort(child);
    }
  } catch (error) {
    return { kind: "error", message: String(error) };
  }

  const { error } = reply.info;
  if (!error) return lastText(reply.parts);
  return error.name === ABORTED ? STOPPED_BY_USER : { kind: "error", message: error.data?.message ?? error.name };
}

function failureIn(error: string): Failure {
  if (/(Task cancelled|Cancelled|aborted|Aborted)\.?$/.test(error)) return STOPPED_BY_USER;

  return { kind: "error", message: error.replace(/^(Tool execution failed: )?Subagent failed \(task_id: \w+\): /, "") };
}
