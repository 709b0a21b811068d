import { type Addition, marker } from "@idumb/core";
import type { Message, Part, TypedMessage } from "@idumb/engine";
import { joinText } from "./history.js";
import { ANSWER_TEXT, isCommand, notesOf, partId } from "./metadata.js";
import { toToolUse } from "./tool-use.js";
import type { RequestMessage, RequestPart, ResultValue } from "./types.js";

const SHELL_FAILURE = /^Exited with code \d+$/m;

export function isAnswer({ role, metadata, content }: RequestMessage): boolean {
  return role === "user" && !metadata && content.length === 1 && content[0]?.text === ANSWER_TEXT;
}

/** Whether it asks nothing of the model: the answer to a command, or the note that a rewind leaves. */
export function isAside(message: RequestMessage): boolean {
  const { role, metadata, content } = message;
  const isRewindNote = role === "user" && !metadata && content[0]?.text?.startsWith(marker("REWIND")) === true;

  return isRewindNote || isAnswer(message);
}

/** The message that holds the summary, with which a compacted conversation starts. */
export function isCheckpoint({ role, metadata, content }: RequestMessage): boolean {
  if (role !== "user") return false;

  // It has metadata only when it quotes the last turn, which it does not when there was just one.
  return metadata ? "keepID" in metadata : content[0]?.text?.startsWith("<conversation-checkpoint>") === true;
}

/** The messages that the model has not answered yet. */
export function unansweredIn(messages: readonly RequestMessage[]): RequestMessage[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
}

/** The prompt that a request is to answer first. The host may add messages of its own behind it. */
export function newPromptIn(messages: readonly RequestMessage[]): RequestMessage | undefined {
  return unansweredIn(messages).findLast(isPrompt);
}

/** Whether a person sent it. The text of a user's command file cannot be told from what they typed. */
export function isPrompt(message: RequestMessage): boolean {
  return message.role === "user" && message.metadata !== undefined && !isCheckpoint(message);
}

export function typedIn(messages: readonly RequestMessage[]): TypedMessage[] {
  const typed = messages.filter((message) => isPrompt(message) && !isCommand(message.metadata));
  return typed.map(({ id = "", content }) => ({ id, text: content[0]?.text ?? "" }));
}

/** A request's messages as the engine reads them, with each result in the message that made its call. */
export function toEngineMessages(messages: readonly RequestMessage[], cwd: string): Message[] {
  const typed = new Set(typedIn(messages).map(({ id }) => id));
  const converted: Message[] = [];
  let calls: RequestPart[] = [];

  for (const message of messages) {
    const { id, role, content } = message;
    const owner = converted.at(-1);

    if (role === "tool" && owner)
      owner.parts.push(...content.flatMap((part) => resultPart(owner.id, part, calls, cwd)));
    if (id === undefined || (role !== "user" && role !== "assistant")) continue;

    // Only a prompt's first part was typed. The others are its attachments.
    const parts = content.flatMap(({ type, text = "" }, at): Part[] => {
      const kind = at === 0 && typed.has(id) ? "typed" : "text";
      return type === "text" ? [{ id: partId(id, at), text, kind }] : [];
    });
    converted.push({ id, role: isCheckpoint(message) ? "summary" : role, parts });
    calls = content;
  }
  return converted;
}

function resultPart(
  message: string,
  { id, name, result }: RequestPart,
  calls: readonly RequestPart[],
  cwd: string,
): Part[] {
  // An image or other data has no text that a stub could stand for.
  const hasText =
    result?.type !== "json" && (result?.type !== "content" || result.value.every(({ type }) => type === "text"));
  if (!id || !name || !result || !hasText) return [];

  const text = textOfResult(result);
  const use = toToolUse(name, calls.find((call) => call.id === id)?.input, cwd);
  const isFailure = result.type === "error" || (use.kind === "shell" && SHELL_FAILURE.test(text));
  return [{ id: partId(message, id), text, kind: "result", use, isFailure }];
}

function textOfResult(result: ResultValue): string {
  if (result.type === "error") return result.value.error?.message ?? "";

  return result.type === "json" ? "" : joinText(result.value);
}

/** A copy of the messages in which some parts, named by their ids, have other text. */
export function withReplacements(
  messages: readonly RequestMessage[],
  texts: ReadonlyMap<string, string>,
): RequestMessage[] {
  let owner = "";

  return messages.map((message) => {
    owner = message.id ?? owner;

    const content = message.content.map((part, at) => {
      const text = texts.get(partId(owner, part.result ? (part.id ?? "") : at));
      return text === undefined || (message.role === "tool") !== (part.result !== undefined)
        ? part
        : withText(part, text);
    });
    return content.some((part, at) => part !== message.content[at]) ? { ...message, content } : message;
  });
}

function withText(part: RequestPart, text: string): RequestPart {
  const { result } = part;
  if (!result) return { ...part, text };
  if (result.type !== "error") return { ...part, result: { type: "text", value: text } };

  const value = { ...result.value, error: { ...result.value.error, message: text } };
  return { ...part, result: { type: "error", value } };
}

/**
 * A copy of the messages with the notes that were stored with each prompt, and with `additions`. An addition joins a
 * user message. After the model's message and its results, it becomes a user message of its own.
 */
export function withAdditions(messages: readonly RequestMessage[], additions: readonly Addition[]): RequestMessage[] {
  let owner: string | undefined;

  return messages.flatMap((message, at) => {
    owner = message.role === "tool" ? owner : message.id;
    if (messages[at + 1]?.role === "tool") return [message];

    const added = additions.filter(({ after }) => after === owner).map(({ text }) => text);
    const text = [...(notesOf(message.metadata).notes ?? []), ...added].join("\n\n");
    if (text === "") return [message];
    if (message.role !== "user") return [message, { role: "user", content: [{ type: "text", text }] }];

    // The host joins a message's parts with nothing between them.
    return [{ ...message, content: [...message.content, { type: "text", text: `\n\n${text}` }] }];
  });
}
