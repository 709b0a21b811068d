import type { Addition } from "@idumb/core";
import type { Request, RequestChanges, TypedMessage } from "@idumb/engine";
import { type ModelLimit, usableTokens, usedTokens } from "../shared/tokens.js";
import type { Adapter, Connection } from "./adapter.js";
import { setEarlyAnswersHidden } from "./answers.js";
import { addNotesToErrors } from "./calls.js";
import { withoutBasePrompt } from "./config/agent-options.js";
import { toEngineMessage, withText } from "./conversation.js";
import { addHiddenText, type Compaction, compactionOf, isBefore, latestUser, typedText } from "./messages.js";
import { purposeOf } from "./prompts.js";
import { maskMessages } from "./secrets.js";
import { rewriteFailedTasks } from "./subagents.js";
import type { Message, MessageInfo } from "./types.js";

/** The conversation of a request that is leaving. Changes must be made in place, and are not stored. */
export async function transformMessages(adapter: Adapter, messages: Message[]): Promise<void> {
  const { engine, connection } = adapter;
  const asked = latestUser(messages)?.info;
  if (!asked) return;

  const id = asked.sessionID;
  if (connection.script?.isAnswered) return connection.client.abort(id);

  const session = connection.sessions.get(id);
  if (session.compaction === "input") return maskMessages(adapter, id, messages, true);
  session.compaction = "none";
  session.agent = asked.agent;
  session.reply = "";
  session.isReplySentBack = false;
  if (connection.finalReply?.session === id) connection.finalReply = undefined;
  await engine.turns.requestStarts(id);

  await engine.faults.attempt("delegation", () => rewriteFailedTasks(adapter, id, messages));
  await engine.faults.attempt("a failed call", () => addNotesToErrors(adapter, id, messages));
  await maskMessages(adapter, id, messages, false);
  await setEarlyAnswersHidden(connection, id, false);

  const changes = await engine.beforeRequest(toRequest(connection, asked, messages));
  session.system = { text: changes.system, replacesBasePrompt: changes.replacesBasePrompt };
  replaceParts(messages, changes.replacements);
  insertAdditions(messages, changes.additions, asked);
}

/** The system prompt of any request, a title's and a summary's too. It comes after `transformMessages`. */
export function transformSystem(
  { engine, connection }: Adapter,
  id: string,
  system: string[],
  limit?: ModelLimit,
): void {
  const [first] = system;
  const purpose = first === undefined ? "title" : purposeOf(first, connection.config);
  if (first === undefined || purpose === "title") return;

  const session = connection.sessions.get(id);
  if (purpose === "compaction" || session.compaction === "input") {
    session.compaction = "summary";
    return;
  }
  if (limit) session.usableTokens = usableTokens(limit);

  const { text, replacesBasePrompt: style } = session.system ?? {};
  const shortened = style && withoutBasePrompt(first);
  if (style && !shortened)
    engine.faults.warn(`OpenCode's base prompt was not recognised, so the style ${style} keeps it.`);

  system[0] = [shortened || first, text].filter(Boolean).join("\n\n");
}

function toRequest(connection: Connection, asked: MessageInfo, messages: readonly Message[]): Request {
  const compaction = compactionOf(messages);

  return {
    session: asked.sessionID,
    agent: asked.agent,
    asked: asked.id,
    messageIds: messages.map(({ info }) => info.id),
    messages: () => messages.map((message) => toEngineMessage(withoutEmptiedOutputs(message), connection.directory)),
    compaction: compaction && {
      id: compaction.summary.info.id,
      message: compaction.question.info.id,
      typedBefore: () => typedBefore(connection, compaction),
    },
    usedTokens: contextSize(messages, compaction),
    usableTokens: connection.sessions.get(asked.sessionID).usableTokens,
  };
}

/** The host sends nothing of an output that it marks as compacted, so there is nothing in it to prune. */
function withoutEmptiedOutputs({ info, parts }: Message): Message {
  return { info, parts: parts.filter(({ state }) => !state?.time?.compacted) };
}

/** The words are read from the host, which keeps the whole history. */
async function typedBefore({ client }: Connection, { question }: Compaction): Promise<TypedMessage[]> {
  const history = await client.messages(question.info.sessionID);
  const earlier = history.filter(({ info }) => isBefore(info, question.info));
  const typed = earlier
    .map((message) => ({ id: message.info.id, text: typedText(message) }))
    .filter(({ text }) => text);

  // When a request was too large to send, the host repeats its message after the summary. It was not acted on yet.
  const next = history.find(({ info }) => info.role === "user" && isBefore(question.info, info));
  const isRepeated = question.parts.some((part) => part.overflow) && next && typedText(next) === typed.at(-1)?.text;
  return isRepeated ? typed.slice(0, -1) : typed;
}

/** What a compaction keeps of the latest turns still carries its old counts, so those count as nothing. */
function contextSize(messages: readonly Message[], compaction: Compaction | undefined): number {
  const last = messages.findLast(({ info }) => info.role === "assistant" && usedTokens(info.tokens) > 0)?.info;
  if (!last || last.summary === true) return 0;

  const isCurrent = !compaction || last.time.created > compaction.summary.info.time.created;
  return isCurrent ? usedTokens(last.tokens) : 0;
}

function replaceParts(messages: readonly Message[], replacements: RequestChanges["replacements"]): void {
  for (const { parts } of messages) {
    for (const [at, part] of parts.entries()) {
      const text = replacements.get(part.id);
      if (text !== undefined) parts[at] = withText(part, text);
    }
  }
}

/** An addition joins a user message. After the model's message it becomes a user message of its own. */
function insertAdditions(messages: Message[], additions: readonly Addition[], asked: MessageInfo): void {
  for (const after of new Set(additions.map((addition) => addition.after))) {
    const at = messages.findIndex(({ info }) => info.id === after);
    const earlier = messages[at];
    if (!earlier) continue;

    const target = earlier.info.role === "user" ? earlier : { info: { ...asked, id: `${after}_idumb` }, parts: [] };
    if (target !== earlier) messages.splice(at + 1, 0, target);

    for (const addition of additions) {
      if (addition.after === after) addHiddenText(target, addition.text);
    }
  }
}
