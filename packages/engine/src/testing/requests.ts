import { type Message, textOf } from "../conversation.js";
import type { Compaction, RequestChanges, TypedMessage } from "../prompt/request.js";
import type { ModelRequest } from "./model-request.js";
import type { OpenSession } from "./types.js";

export const BASE_PROMPT = "You are a coding agent.";
const CHARS_PER_TOKEN = 3.2;

/** Builds a session's next request, as an adapter would. */
export async function buildRequest(session: OpenSession): Promise<ModelRequest> {
  const { id, agent, project } = session;
  const { engine } = project;

  await engine.sessionResumed(id);
  const stored = await engine.faults.attempt("delegation", () => engine.delegations.storedResults(id));
  const messages = await withMasks(session, withReplacements(session.sinceSummary(), stored ?? new Map()));

  const changes = await engine.beforeRequest({
    session: id,
    agent,
    asked: messages.findLast(({ role }) => role === "user")?.id ?? "",
    messageIds: messages.map((message) => message.id),
    messages: () => messages,
    compaction: compactionOf(session),
    usedTokens: Math.round((session.requests.at(-1)?.text.length ?? 0) / CHARS_PER_TOKEN),
    usableTokens: project.options.usableTokens ?? 0,
  });

  const base = changes.replacesBasePrompt ? "" : (project.agents.get(agent)?.prompt ?? BASE_PROMPT);
  return toModelRequest(id, base, withReplacements(messages, changes.replacements), changes);
}

async function withMasks({ id: session, project }: OpenSession, messages: Message[]): Promise<Message[]> {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const outgoing = messages.flatMap(({ role, parts }, at) => {
    const added = parts.filter(({ kind }) => kind === "result" || (kind === "text" && role === "user"));
    return added.map(({ id, text }) => ({ id, data: text, isAnswered: at < lastReply }));
  });

  const masked = await project.engine.masking.maskRequest(session, outgoing);
  return withReplacements(messages, masked as Map<string, string>);
}

export function typedIn(messages: readonly Message[]): TypedMessage[] {
  const all = messages.map((message) => ({ id: message.id, text: textOf(message, "typed") }));
  return all.filter(({ text }) => text !== "");
}

function compactionOf(session: OpenSession): Compaction | undefined {
  const [summary] = session.sinceSummary();
  if (summary?.role !== "summary") return undefined;

  const common = { id: summary.id, message: summary.id };
  if (session.project.options.hidesHistory) {
    return { ...common, lacksCheckpoint: true, isStillSent: ({ id }) => id > summary.id };
  }

  return { ...common, typedBefore: async () => typedIn(session.messages.filter(({ id }) => id < summary.id)) };
}

function withReplacements(messages: readonly Message[], texts: ReadonlyMap<string, string>): Message[] {
  return messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) => ({ ...part, text: texts.get(part.id) ?? part.text })),
  }));
}

function toModelRequest(session: string, base: string, stored: Message[], changes: RequestChanges): ModelRequest {
  const messages: ModelRequest["messages"] = [];
  const resultsByPart = new Map<string, string>();

  for (const { id, role, parts } of stored) {
    for (const part of parts) {
      messages.push({ role: part.kind === "result" ? "tool" : role, text: part.text });
      if (part.kind === "result") resultsByPart.set(part.id, part.text);
    }
    for (const { after, text } of changes.additions) {
      if (after === id) messages.push({ role: "user", text });
    }
  }

  const system = [base, changes.system].filter(Boolean).join("\n\n");
  const conversation = messages.map(({ text }) => text).join("\n");
  const userEnd = messages.findLastIndex(({ role }) => role === "user") + 1;
  const userStart = messages.slice(0, userEnd).findLastIndex(({ role }) => role !== "user") + 1;
  const user = messages.slice(userStart, userEnd).map(({ text }) => text);

  return {
    session,
    system,
    messages,
    conversation,
    text: `${system}\n${conversation}`,
    user: user.join("\n"),
    resultsByPart,
    results: [...resultsByPart.values()],
  };
}

/** The places of the requests that do not extend the one before them in the same session. */
export function prefixBreaks(requests: readonly ModelRequest[]): number[] {
  return requests.flatMap((request, at) => {
    const before = requests.slice(0, at).findLast(({ session }) => session === request.session);
    if (!before) return [];

    const start = request.messages.slice(0, before.messages.length);
    const isKept = request.system === before.system && JSON.stringify(start) === JSON.stringify(before.messages);
    return isKept ? [] : [at];
  });
}

export function count(text: string, part: string): number {
  return text.split(part).length - 1;
}
