import type { Message } from "../conversation.js";

/** What the model was sent. */
export interface ModelRequest {
  session: string;
  system: string;
  messages: { role: Message["role"] | "tool"; text: string }[];
  /** The text of all the messages. */
  conversation: string;
  /** The system prompt and the conversation. */
  text: string;
  /** What the user's side has said since the model last spoke, or before that. */
  user: string;
  /** Every tool result, by the id of its part. */
  resultsByPart: Map<string, string>;
  results: string[];
}

/** The inside of the first of iDumb's blocks with this name, or "" if there is none. */
export function block(text: string, name: string): string {
  const pattern = new RegExp(`<!-- IDUMB:${name} -->([\\s\\S]*?)<!-- /IDUMB:${name} -->`);
  return pattern.exec(text)?.[1] ?? "";
}
