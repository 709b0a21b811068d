import { isJsonObject, removeMasks } from "@idumb/core";
import type { CallRef, Outgoing } from "@idumb/engine";
import type { Adapter } from "./adapter.js";
import { isPrompt } from "./conversation.js";
import { partId } from "./metadata.js";
import type { RequestMessage, RequestPart, ResultValue, ToolEndEvent, ToolEvent } from "./types.js";

/** Gives an edit the values that its masks stand for. The history keeps the call as the model wrote it. */
export function unmaskInput(event: ToolEvent, values: Readonly<Record<string, string>>): void {
  if (!isJsonObject(event.input)) return;

  const fields = Object.entries(event.input).map(([name, value]) => {
    return [name, typeof value === "string" ? removeMasks(value, values) : value];
  });
  event.input = Object.fromEntries(fields);
}

/** Masks a result before it is stored. Code in `execute` gets `output`. Gives the note for the model, if any. */
export async function maskResult({ engine }: Adapter, call: CallRef, event: ToolEndEvent): Promise<string[]> {
  if (event.status === "error") {
    const { data, note } = await engine.masking.maskResult(call, event.error.message);
    if (note !== undefined) event.error.message = data;
    return note === undefined ? [] : [note];
  }

  const { metadata: _, ...sent } = event.result;
  const { data, note } = await engine.masking.maskResult(call, sent);
  if (note !== undefined) event.result = { ...event.result, ...data };
  return note === undefined ? [] : [note];
}

/** A copy with masks in what passed no tool hook: background results, attached files and the user's own commands. */
export async function withMasks(
  { engine }: Adapter,
  session: string,
  messages: readonly RequestMessage[],
  isForSummary: boolean,
): Promise<RequestMessage[]> {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const outgoing = new Map<RequestPart, Outgoing>();
  let owner = "";

  for (const [position, message] of messages.entries()) {
    owner = message.id ?? owner;
    if (message.role !== "user" && message.role !== "tool") continue;

    for (const [at, part] of message.content.entries()) {
      const isTyped = at === 0 && isPrompt(message);
      const id = partId(owner, part.result ? (part.id ?? "") : at);
      const source = part.result ? "" : undefined;

      if (!isTyped)
        outgoing.set(part, { id, data: part.result ?? part.text, isAnswered: position < lastReply, source });
    }
  }

  const masked = await engine.masking.maskRequest(session, [...outgoing.values()], isForSummary);
  if (masked.size === 0) return [...messages];

  const withMask = (part: RequestPart): RequestPart => {
    const data = masked.get(outgoing.get(part)?.id ?? "");
    if (data === undefined) return part;

    return part.result ? { ...part, result: data as ResultValue } : { ...part, text: String(data) };
  };
  return messages.map((message) => ({ ...message, content: message.content.map(withMask) }));
}
