import type { Registry } from "@idumb/delegation";
import type { ChatRequest } from "../../feature.js";
import { isSubtask } from "../../host/messages.js";
import { slot } from "../../host/sessions.js";
import { defuseSubtask, subtaskRefusalIn, taskOutput, withError } from "../../host/tasks.js";
import type { Message, Part } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import { registryOf } from "./admission.js";
import { failureOf } from "./answer.js";

/** The id of a message up to which no `task` call is unfinished. It spares each request a search of the whole history. */
const searched = slot((): { upTo?: string | undefined } => ({}));

/** Puts iDumb's result in place of the host's bare error, in this request and in the stored history. */
export function rewriteFailures(runtime: Runtime, { session, messages }: ChatRequest): Promise<void> | undefined {
  const search = session.get(searched);
  const from = messages.findLastIndex(({ info }) => info.id === search.upTo);
  const failed = messages.slice(Math.max(0, from)).filter(({ parts }) => parts.some(isUnfinishedTask));
  if (failed.length > 0) return rewrite(runtime, session.id, failed);
  search.upTo = messages.at(-1)?.info.id;
  return undefined;
}

function isUnfinishedTask({ tool, state }: Part): boolean {
  return tool === "task" && state?.status !== "completed";
}

async function rewrite(runtime: Runtime, session: string, messages: readonly Message[]): Promise<void> {
  const results = await lateResultsOf(runtime, session);
  for (const { parts } of messages) {
    for (const [at, part] of parts.entries()) {
      if (!isUnfinishedTask(part)) continue;
      const text = subtaskRefusalIn(part.state?.error) ?? results.get(part.id);
      if (!text || text === part.state?.error) continue;
      const rewritten = withError(part, text);
      parts[at] = rewritten;
      runtime.background("delegation", () => runtime.client.updatePart(rewritten));
    }
  }
}

/** By the id of the call's part. */
async function lateResultsOf(runtime: Runtime, session: string): Promise<Map<string | undefined, string | undefined>> {
  const records = await (await registryOf(runtime, session)).list();
  return new Map(records.filter((one) => one.session === session).map((one) => [one.partId, one.lateResult]));
}

/** Closes what an earlier process left open, before the user's next message can run it again. */
export async function closeInterrupted(runtime: Runtime, registry: Registry): Promise<void> {
  for (const record of await registry.list()) {
    if (record.status !== "interrupted" || record.summary) continue;
    const cause = "OpenCode was closed while it ran.";
    const outcome = await failureOf(runtime, { record }, { kind: "interrupted", cause });
    const lateResult = taskOutput({ child: record.childSession ?? "", state: "completed", text: outcome.text });
    if (isSubtask(record.callId)) await defuseSubtask(runtime.client, record.session, record.callId, lateResult);
    await registry.save({ ...record, summary: outcome.summary, lateResult });
    await runtime.features.each("onOrphan", record, outcome);
  }
}
