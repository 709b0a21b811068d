import { randomBytes } from "node:crypto";
import type { Message, MessageInfo, Part } from "./types.js";

/** The name of the error on a message that was stopped. */
export const ABORTED = "MessageAbortedError";
const FROM_COMMAND = "idumbCommand";

/** The message that a request answers. After a compaction it need not be the last user message in the list. */
export function latestUser(messages: readonly Message[]): Message | undefined {
  let latest: Message | undefined;
  for (const message of messages) {
    if (message.info.role === "user" && !(latest && isBefore(message.info, latest.info))) latest = message;
  }
  return latest;
}

export function isBefore(a: MessageInfo, b: MessageInfo): boolean {
  return a.time.created === b.time.created ? a.id < b.id : a.time.created < b.time.created;
}

export interface Compaction {
  /** The user message that asks for the summary. */
  question: Message;
  summary: Message;
}

/** The compaction that an outgoing conversation starts from. */
export function compactionOf(messages: readonly Message[]): Compaction | undefined {
  const summary = messages.findLast(({ info }) => info.summary === true && info.finish && !info.error);
  const question = summary && messages.find(({ info }) => info.id === summary.info.parentID);
  return summary && question && { question, summary };
}

/** The host stores a command's template like typed text, so it is labelled as it passes. */
export function markAsTemplate(parts: Partial<Part>[]): void {
  for (const part of parts) if (part.type === "text") part.metadata = { ...part.metadata, [FROM_COMMAND]: true };
}

export function isTyped(part: Part): boolean {
  return part.type === "text" && !part.synthetic && !part.ignored && !part.metadata?.[FROM_COMMAND];
}

/** What the user typed in a message: nothing that the host, a plugin or a command put there. */
export function typedText({ info, parts }: Message): string {
  return info.role === "user" ? joinText(parts.filter(isTyped)) : "";
}

/** What the host takes for a subagent's answer. */
export function lastText(parts: readonly Part[]): string {
  return parts.findLast(({ type }) => type === "text")?.text ?? "";
}

function joinText(parts: readonly Part[]): string {
  return parts.flatMap((part) => (part.type === "text" && part.text ? [part.text] : [])).join("\n");
}

/** Adds text that the model sees and the user does not. */
export function addHiddenText({ info, parts }: Message, text: string): void {
  parts.push({
    id: nextPartId(parts),
    sessionID: info.sessionID,
    messageID: info.id,
    type: "text",
    text,
    synthetic: true,
  });
}

/** The host orders a message's parts by id, so this one sorts last. */
export function nextPartId(parts: readonly Part[]): string {
  const last = ["prt_", ...parts.map(({ id }) => id)].sort().at(-1) as string;
  return `${last}${randomBytes(last.length > 4 ? 2 : 13).toString("hex")}`;
}

/** Whether a `subtask` command made a tool call. Its hooks get the part's id in place of the call's. */
export function isSubtask(callId: string): boolean {
  return callId.startsWith("prt_");
}

/** Whether the model has ended its turn with this message, as opposed to calling tools, failing or summarising. */
export function isFinalReply({ role, finish, error, summary, time }: MessageInfo): boolean {
  return role === "assistant" && finish === "stop" && !error && summary !== true && time.completed !== undefined;
}
