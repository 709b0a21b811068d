/** The parts of OpenCode 1's stored messages that are read here. */

export interface Part {
  id: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  tool?: string;
  state?: { status: string; input: unknown; output?: string; error?: string; metadata?: Record<string, unknown> };
}

export interface MessageRecord {
  info: { id: string; role: "user" | "assistant"; agent: string; summary?: unknown; error?: { name: string } };
  parts: Part[];
}

export function textOf(message: MessageRecord): string {
  return message.parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}
