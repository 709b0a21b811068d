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

interface Message {
  role: WireMessage["role"];
  text: string;
  callId: string | undefined;
}

/** One request from the host, as the model received it. */
export interface ModelRequest {
  kind: "chat" | "title" | "compaction";
  session: string;
  /** The delegating session, on a subagent's request. */
  parent: string | undefined;
  /** Exactly what was sent. */
  body: RequestBody;
  messages: Message[];
  /** The text of each system message. */
  systems: string[];
  system: string;
  /** The text of every message but the system's. */
  conversation: string;
  /** The text of every message. */
  text: string;
  /** The last user message. */
  user: string;
  /** The user messages that end the request: what the user said, and what was added to that. */
  input: string;
  /** Every tool result in the conversation. */
  results: string[];
  tools: string[];
}

/** What differs between hosts in reading a request. */
export interface RequestReader {
  /** The HTTP header that names the session which asks. */
  sessionHeader: string;
  kindOf(system: string, lastMessage: Message | undefined): ModelRequest["kind"];
  /** A tool's result, with a refused or failed call reduced to its message. */
  plainResult(text: string): string;
}

export function viewRequest(body: RequestBody, headers: IncomingHttpHeaders, reader: RequestReader): ModelRequest {
  const messages = body.messages.map(({ role, content, tool_call_id }) => {
    const text = typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
    return { role, text: role === "tool" ? reader.plainResult(text) : text, callId: tool_call_id };
  });
  const textsOf = (...roles: string[]): string[] => messages.filter((m) => roles.includes(m.role)).map((m) => m.text);
  const system = textsOf("system").join("\n");
  const conversation = textsOf("user", "assistant", "tool").join("\n");
  const trailing = messages.slice(messages.findLastIndex(({ role }) => role !== "user") + 1);

  return {
    kind: reader.kindOf(system, messages.at(-1)),
    session: String(headers[reader.sessionHeader]),
    parent: headers["x-parent-session-id"]?.toString(),
    body,
    messages,
    systems: textsOf("system"),
    system,
    conversation,
    text: `${system}\n${conversation}`,
    user: textsOf("user").at(-1) ?? "",
    input: trailing.map(({ text }) => text).join("\n"),
    results: textsOf("tool"),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
  };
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

/** The id by which a pruned output can be recalled, if this text is its stub. */
export function prunedId(text: string): string | undefined {
  return /^\[Pruned .*?((?:prt|msg)_[\w:/#.-]*\w)/.exec(text)?.[1];
}
