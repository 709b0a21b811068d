import { isJsonObject, type JsonObject, removeMasks } from "@idumb/core";
import type { CallRef, Outgoing } from "@idumb/engine";
import type { Adapter } from "./adapter.js";
import { isTyped } from "./messages.js";
import type { Message, Part, ToolResult } from "./types.js";

/** The argument that keeps what the model wrote, since the host stores a call's arguments as they were changed. */
const AS_WRITTEN = "idumbAsWritten";
const MAX_OPENING_MESSAGES = 40;

/** Gives an edit the values that its masks stand for. */
export function unmaskArguments(args: JsonObject, values: Readonly<Record<string, string>>): void {
  const written = { ...args };

  for (const [name, value] of Object.entries(written)) {
    if (typeof value === "string") args[name] = removeMasks(value, values);
  }
  args[AS_WRITTEN] = written;
}

/** Masks a result in place, with the copies that the host keeps to show. Gives the note for the model, if any. */
export async function maskResult({ engine }: Adapter, call: CallRef, result: ToolResult): Promise<string[]> {
  const { output, content = [], metadata = {} } = result;
  const items = content.map(({ text, resource }) => text ?? resource?.text);
  const copies = [metadata.output, metadata.preview];

  const { data, note } = await engine.masking.maskResult(call, { output, items, copies });
  if (note === undefined) return [];

  if (data.output !== undefined) result.output = data.output;
  for (const [at, item] of content.entries()) {
    const text = data.items[at];
    if (text !== undefined) Object.assign(item.text === undefined ? (item.resource ?? item) : item, { text });
  }
  for (const [at, name] of ["output", "preview"].entries()) {
    if (name in metadata) metadata[name] = data.copies[at];
  }
  return [note];
}

/** Masks attached files and a command's template before they are stored. A title's request passes no later hook. */
export async function maskAttachments({ engine }: Adapter, parts: readonly Part[]): Promise<void> {
  const added = parts.filter((part) => part.type === "text" && !part.ignored && !isTyped(part));
  if (added.length === 0) return;

  const texts = added.map(({ text = "" }) => text);
  const masked = await engine.masking.maskAttached(
    texts,
    texts.map((text) => text.slice(0, 1000)),
  );
  for (const [at, part] of added.entries()) part.text = masked[at] ?? "";
}

/** The request for a title passes no hook, and takes in the commands that the user ran before their first message. */
export async function maskOpeningCommands({ engine, connection }: Adapter, session: string): Promise<void> {
  if (!engine.workspace.secrets.isEnabled) return;

  const messages = await connection.client.messages(session, MAX_OPENING_MESSAGES);
  if (messages.some(isModelsReply)) return;

  for (const { parts } of messages) {
    for (const part of parts.filter(({ state }) => state?.status === "completed")) {
      const output = part.state?.output;
      const masked = await engine.masking.maskAttached(output, [String(part.state?.input.command)]);

      // The user still sees the real output, which the host shows from the part's metadata.
      if (masked !== output) await connection.client.updatePart(withTexts(part, { output: masked }));
    }
  }
}

/** Masks what passed no hook on its way into the history: errors, interrupted output and the user's own commands. */
export async function maskMessages(
  { engine }: Adapter,
  session: string,
  messages: readonly Message[],
  isForSummary: boolean,
): Promise<void> {
  const lastReply = messages.findLastIndex(isModelsReply);
  const outgoing = messages.flatMap((message, at) => {
    return message.parts.flatMap((part) => outgoingOf(part, message, at < lastReply));
  });

  const masked = await engine.masking.maskRequest(session, outgoing, isForSummary);
  for (const { parts } of messages) {
    for (const [at, part] of parts.entries()) parts[at] = asWritten(withTexts(part, masked.get(part.id)));
  }
}

/** A command of the user's is stored as the model's message too, but has no step. */
function isModelsReply({ info, parts }: Message): boolean {
  return info.role === "assistant" && info.summary !== true && parts.some(({ type }) => type === "step-start");
}

function outgoingOf(part: Part, { info }: Message, isAnswered: boolean): Outgoing[] {
  const { id, state } = part;

  if (state) {
    // Of an interrupted command, the host sends the output so far.
    const partial = state.status === "error" ? state.metadata?.output : undefined;
    const source = [state.input?.command, state.input?.filePath].find((value) => typeof value === "string") ?? "";
    return [{ id, isAnswered, source, data: { output: state.output, error: state.error, partial } }];
  }

  const isAdded = info.role === "user" && part.type === "text" && !part.ignored && !isTyped(part);
  return isAdded ? [{ id, isAnswered, data: { text: part.text } }] : [];
}

function withTexts(part: Part, data: unknown): Part {
  if (!isJsonObject(data)) return part;
  if (!part.state) return { ...part, text: String(data.text) };

  const state = { ...part.state };
  if (typeof data.output === "string") state.output = data.output;
  if (typeof data.error === "string") state.error = data.error;
  if (typeof data.partial === "string") state.metadata = { ...state.metadata, output: data.partial };
  return { ...part, state };
}

function asWritten(part: Part): Part {
  const input = part.state?.input?.[AS_WRITTEN];
  return part.state && isJsonObject(input) ? { ...part, state: { ...part.state, input } } : part;
}
