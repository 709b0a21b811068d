import type { IncomingHttpHeaders } from "node:http";

interface WireMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | { text?: string }[] | null;
  tool_call_id?: string;
}

export interface RequestBody {
  model: string;
  messages: WireMessage[];
  tools?: { function: { name: string; description: string; parameters: unknown } }[];
  [key: string]: unknown;
}

/** One request from the host, as the model received it. */
export interface ModelRequest {
  kind: "chat" | "title" | "compaction";
  session: string;
  /** The delegating session, on a subagent's request. */
  parent: string | undefined;
  body: RequestBody;
  messages: { role: WireMessage["role"]; text: string; callId: string | undefined }[];
  /** The text of each system message. */
  systems: string[];
  system: string;
  /** The text of every message but the system's. */
  conversation: string;
  /** The text of every message. */
  text: string;
  /** The last user message. */
  user: string;
  /** Every tool result in the conversation. */
  results: string[];
  tools: string[];
}

export function viewRequest(body: RequestBody, headers: IncomingHttpHeaders): ModelRequest {
  const messages = body.messages.map(({ role, content, tool_call_id }) => ({
    role,
    text: typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n"),
    callId: tool_call_id,
  }));
  const textsOf = (...roles: string[]): string[] => messages.filter((m) => roles.includes(m.role)).map((m) => m.text);
  const system = textsOf("system").join("\n");
  const conversation = textsOf("user", "assistant", "tool").join("\n");
  return {
    kind: kindOf(system),
    session: String(headers["x-session-affinity"] ?? headers["x-session-id"]),
    parent: headers["x-parent-session-id"]?.toString(),
    body,
    messages,
    systems: textsOf("system"),
    system,
    conversation,
    text: `${system}\n${conversation}`,
    user: textsOf("user").at(-1) ?? "",
    results: textsOf("tool"),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
  };
}

function kindOf(system: string): ModelRequest["kind"] {
  if (system.startsWith("You are a title generator")) return "title";
  return system.startsWith("You are a context summarization agent") ? "compaction" : "chat";
}

/** How often `part` occurs in `text`. */
export function count(text: string, part: string): number {
  return text.split(part).length - 1;
}

/** The text between `<!-- IDUMB:name -->` and its closing marker, or "" when there is no such block. */
export function block(text: string, name: string): string {
  const open = `<!-- IDUMB:${name} -->`;
  const start = text.indexOf(open);
  const end = text.indexOf(`<!-- /IDUMB:${name} -->`, start);
  return start < 0 || end < 0 ? "" : text.slice(start + open.length, end);
}
