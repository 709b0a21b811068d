export type Span = { start: number; end: number };

/** One piece of a request. `turn` counts the user's messages, `step` all messages. */
export type Item = { id: string; text: string; turn: number; step: number } & (
  | { kind: "tool"; tool: string; args: Record<string, unknown>; isFailure: boolean }
  | { kind: "user"; pasted: Span[] }
);

export type ToolItem = Extract<Item, { kind: "tool" }>;
