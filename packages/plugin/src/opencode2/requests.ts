import type { Compaction } from "@idumb/engine";
import { usableTokens } from "../shared/tokens.js";
import { type Adapter, type Connection, claimSession } from "./adapter.js";
import { jobPartOf, runRequestedJob } from "./commands.js";
import {
  isAnswer,
  isAside,
  isCheckpoint,
  isPrompt,
  newPromptIn,
  toEngineMessages,
  typedIn,
  withAdditions,
  withReplacements,
} from "./conversation.js";
import { ANSWER_TEXT, isCommand } from "./metadata.js";
import { withMasks } from "./secrets.js";
import { placeBackgroundResults } from "./subagents.js";
import { describeTools } from "./tools.js";
import type { RequestEvent, RequestMessage } from "./types.js";
import { fetchTotal } from "./usage.js";

/** An agent's request is leaving. */
export async function beforeRequest(adapter: Adapter, event: RequestEvent): Promise<void> {
  const { engine, connection } = adapter;
  const { sessionID } = event;
  claimSession(connection, sessionID).hasWorked = true;

  // After a crash the host's service goes on with a turn by itself.
  await engine.sessionResumed(sessionID);
  if (engine.budgets.needsUsage) await fetchTotal(adapter, sessionID);

  const prompt = newPromptIn(event.messages);
  const isWanted = !isOnlyForAside(event.messages) && (!prompt || (await runRequestedJob(adapter, event, prompt)));
  if (!isWanted) await connection.context.session.interrupt({ sessionID });

  await engine.faults.attempt("delegation", () => placeBackgroundResults(adapter, sessionID, event.messages));
  await applyChanges(adapter, event);
}

/** A session is about to be compacted. The summariser's request repeats the last one, so it gets the same changes. */
export async function beforeCompaction(adapter: Adapter, event: RequestEvent): Promise<void> {
  const { engine, connection } = adapter;
  const { sessionID: session, messages } = event;
  claimSession(connection, session).usedTokens = 0;

  const vanishing = { since: messages.find(isCheckpoint)?.id ?? "", typed: typedIn(messages) };
  await engine.faults.attempt("a request", () => applyChanges(adapter, event, true));

  const brief = await engine.beforeCompaction({ session, otherBriefs: [], vanishing });
  if (brief) event.messages = [...event.messages, { role: "user", content: [{ type: "text", text: brief }] }];
}

/** An answer or a note that still waits when the user compacts makes the host ask the model, though nobody said anything. */
function isOnlyForAside(messages: readonly RequestMessage[]): boolean {
  const spoken = messages.filter(({ role }) => role !== "system");
  const last = spoken.at(-1);
  if (!last || !isAside(last)) return false;

  const newest = spoken.findLast((message) => !isAside(message));
  return !newest || newest.role === "assistant" || isCheckpoint(newest);
}

async function applyChanges(adapter: Adapter, event: RequestEvent, isForSummary = false): Promise<void> {
  const { engine, connection } = adapter;
  const { sessionID: session, agent } = event;

  await engine.faults.attempt("tools", () => describeTools(adapter, event));
  const known = await asTheModelKnowsThem(adapter, session, event.messages);
  const messages = await withMasks(adapter, session, known, isForSummary);
  event.messages = messages;

  const changes = await engine.beforeRequest({
    session,
    agent,
    asked: messages.findLast(isPrompt)?.id ?? "",
    messageIds: messages.flatMap(({ id, role }) => (id !== undefined && role !== "system" ? [id] : [])),
    messages: () => toEngineMessages(messages, connection.directory),
    compaction: compactionOf(messages),
    usedTokens: connection.state.sessions.get(session).usedTokens,
    usableTokens: (await engine.faults.attempt("pruning", () => usableTokensOf(connection, event))) ?? 0,
  });

  event.messages = withAdditions(withReplacements(messages, changes.replacements), changes.additions);
  if (changes.replacesBasePrompt) event.system.shift();
  if (changes.system) event.system.push({ type: "text", text: changes.system });
}

/** Without the answers to commands, and with iDumb's result in place of the host's for each delegation that has one. */
async function asTheModelKnowsThem(
  { engine }: Adapter,
  session: string,
  stored: readonly RequestMessage[],
): Promise<RequestMessage[]> {
  const results =
    (await engine.faults.attempt("delegation", () => engine.delegations.storedResults(session))) ?? new Map();

  // A command whose job never ran is no request to the model.
  const spoken = stored.filter((message) => {
    return isCommand(message.metadata) ? results.has(jobPartOf(message) ?? "") : !isAnswer(message);
  });
  return withReplacements(spoken.map(withoutQuotedAnswers), results);
}

/** A checkpoint quotes the last turn, and with it the stand-in text of any answer in that turn. */
function withoutQuotedAnswers(message: RequestMessage): RequestMessage {
  if (!isCheckpoint(message)) return message;

  const quoted = `[Synthetic context]: ${ANSWER_TEXT}`;
  return { ...message, content: message.content.map((part) => ({ ...part, text: part.text?.replaceAll(quoted, "") })) };
}

function compactionOf(messages: readonly RequestMessage[]): Compaction | undefined {
  const { id, metadata } = messages.find(isCheckpoint) ?? {};
  if (id === undefined) return undefined;

  // The checkpoint quotes the messages from `keepID` on.
  const [firstQuoted, quoted] = [String(metadata?.keepID), String(metadata?.recent)];
  return {
    id,
    message: id,
    isStillSent: (typed) => typed.id > id || (typed.id >= firstQuoted && quoted.includes(typed.text)),
    lacksCheckpoint: true,
  };
}

/** The host lists every model that it knows, so it is asked only once for each model of a session. */
async function usableTokensOf({ context, state }: Connection, { sessionID, model }: RequestEvent): Promise<number> {
  const session = state.sessions.get(sessionID);
  const name = `${model.providerID}/${model.id}`;

  if (session.limit?.model !== name) {
    const { data: models } = await context.model.list();
    const found = models.find(({ id, providerID }) => id === model.id && providerID === model.providerID);
    session.limit = { model: name, usableTokens: found ? usableTokens(found.limit) : 0 };
  }
  return session.limit.usableTokens;
}
