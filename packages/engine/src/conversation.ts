import type { ToolUse } from "@idumb/core";

/** One piece of a message. Its id stays the same for as long as the host keeps the message. */
export type Part = { id: string; text: string } & (
  | /** What the user typed, and nothing that the host, a plugin or a command put there. */ { kind: "typed" }
  | /** The model's reply, or text that was added to a user message. */ { kind: "text" }
  | { kind: "result"; use: ToolUse; isFailure: boolean }
);

/** A message in terms that hold for any host. A tool's result belongs to the message that called the tool. */
export interface Message {
  /** Within a session, a later message's id sorts after an earlier one's. */
  id: string;
  role: "user" | "assistant" | "summary";
  /** When it was created, in milliseconds, where the host tells. */
  at?: number | undefined;
  parts: Part[];
}

export function textOf(message: Message, kind: Part["kind"]): string {
  const parts = message.parts.filter((part) => part.kind === kind && part.text !== "");
  return parts.map((part) => part.text).join("\n");
}
