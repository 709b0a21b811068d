import type { Message, Part } from "@idumb/engine";
import { isCommand, notesOf, partId } from "./metadata.js";
import { toToolUse } from "./tool-use.js";
import type { Content, PluginContext, StoredMessage, StoredPart } from "./types.js";

const ROLES: Record<string, Message["role"] | undefined> = {
  user: "user",
  synthetic: "user",
  assistant: "assistant",
  compaction: "summary",
};

/** The session's stored messages since its last compaction, as the engine reads them. */
export async function historyOf(context: PluginContext, sessionID: string, limit?: number): Promise<Message[]> {
  const stored = await context.session.context({ sessionID });
  const spoken = stored.filter(({ type }) => ROLES[type]);

  return spoken.slice(-(limit ?? spoken.length)).map((message) => ({
    id: message.id,
    role: roleOf(message),
    at: message.time.created,
    parts: partsOf(message, context.location.directory),
  }));
}

/** The model's latest message in a session. */
export async function lastReplyOf(
  context: PluginContext,
  sessionID: string,
): Promise<{ text: string; error?: string }> {
  const stored = await context.session.context({ sessionID });
  const reply = stored.findLast(({ type }) => type === "assistant");

  return { text: joinText(reply?.content), error: reply?.error?.message };
}

export function joinText(content: string | readonly Content[] | undefined): string {
  if (typeof content === "string") return content;

  const texts = (content ?? []).filter(({ type }) => type === "text");
  return texts.map(({ text }) => text).join("\n");
}

/** A command's prompt stands for its subagent's work and result, so a checkpoint made by that work lies after it. */
function roleOf({ type, metadata }: StoredMessage): Message["role"] {
  return notesOf(metadata).delegate ? "assistant" : (ROLES[type] ?? "user");
}

function partsOf(message: StoredMessage, cwd: string): Part[] {
  if (message.type === "assistant")
    return (message.content ?? []).flatMap((part, at) => replyPart(message.id, part, at, cwd));

  const isTyped = message.type === "user" && !isCommand(message.metadata);
  return [{ id: partId(message.id, 0), text: message.text ?? "", kind: isTyped ? "typed" : "text" }];
}

function replyPart(message: string, { type, text = "", id, name, state }: StoredPart, at: number, cwd: string): Part[] {
  if (type === "text") return [{ id: partId(message, at), text, kind: "text" }];
  if (!id || !name || !state) return [];

  const exit = state.metadata?.exit;
  return [
    {
      id: partId(message, id),
      text: state.error?.message ?? joinText(state.content),
      kind: "result",
      use: toToolUse(name, state.input, cwd),
      isFailure: state.status === "error" || (typeof exit === "number" && exit !== 0),
    },
  ];
}
