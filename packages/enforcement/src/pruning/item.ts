import type { ToolUse } from "@idumb/core";

export type Span = { start: number; end: number };

/** One piece of a request. `turn` counts the user's messages, `step` all messages. */
export type ConversationItem = { id: string; text: string; turn: number; step: number } & (
  | { kind: "tool"; use: ToolUse; isFailure: boolean }
  | { kind: "user"; pasted: Span[] }
);

export type ToolItem = Extract<ConversationItem, { kind: "tool" }>;
