import { heartbeatFor } from "../heartbeat.js";
import type { Adapter } from "./adapter.js";
import { setEarlyAnswersHidden } from "./answers.js";
import { beforeCommandStarts } from "./asking.js";
import { afterCall, beforeCall } from "./calls.js";
import { runCommand } from "./commands.js";
import { withholdStyle } from "./config/agent-options.js";
import { configure } from "./config/index.js";
import { noticeCallAfterText, reviewText, settleRun } from "./endings.js";
import { noticeEvent } from "./events.js";
import { addHiddenText, typedText } from "./messages.js";
import { transformMessages, transformSystem } from "./requests.js";
import { maskAttachments, maskOpeningCommands } from "./secrets.js";
import { checkBackgroundResults } from "./subagents.js";
import { toolDefinitions } from "./tools.js";
import type { Hooks, Message } from "./types.js";

/** OpenCode 1's hooks. A throw from one fails the turn, so only those that mean to stop the host can throw. */
export function hooksOf(adapter: Adapter, skillsFolder: string | undefined): Hooks {
  const { engine, connection } = adapter;
  const { faults } = engine;
  const tools = toolDefinitions(engine);
  const beat = heartbeatFor(engine);

  return {
    tool: tools,

    async config(config) {
      connection.config = config;
      await faults.attempt("the config", () => configure(engine, config, skillsFolder));
    },

    async event({ event }) {
      if (event.type === "session.created") beat();
      await faults.attempt(event.type, () => noticeEvent(adapter, event));
    },

    async dispose() {
      await faults.attempt("the end of a turn", () => settleRun(adapter));
      await engine.close();
      if (connection.script?.hasFailed || connection.hasFailedRun) process.exitCode = 1;
    },

    async "command.execute.before"(input, { parts }) {
      const answer = await faults.attempt("a command", () => runCommand(adapter, input, parts));
      // Throwing is the one way to keep the host from asking the model.
      if (answer !== undefined) throw new Error(answer);
    },

    async "chat.message"(_, { message, parts }) {
      // Resuming a session has no event of its own.
      beat();
      await faults.attempt("a message", () => noticeUserMessage(adapter, { info: message, parts }));
    },

    async "chat.params"({ sessionID, agent }, { options }) {
      if (agent !== "title") engine.turns.requestSent(sessionID);
      await faults.attempt("styles", () => withholdStyle(options));
    },

    async "tool.definition"({ toolID }, definition) {
      const tool = tools[toolID];
      if (tool) definition.jsonSchema = tool.jsonSchema;
    },

    async "tool.execute.before"(input, { args = {} }) {
      noticeCallAfterText(adapter, input.sessionID);
      const refusal = await faults.attempt("a tool call", () => beforeCall(adapter, input, args));
      // The model gets a thrown error's message as the call's result.
      if (refusal !== undefined) throw new Error(refusal);
    },

    async "shell.env"({ sessionID, callID }) {
      const refusal = sessionID && callID && (await beforeCommandStarts(adapter, { session: sessionID, id: callID }));
      if (refusal) throw new Error(refusal);
    },

    async "tool.execute.after"(input, result) {
      if (result) await faults.attempt("a tool's result", () => afterCall(adapter, input, result));
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      await faults.attempt("a request", () => transformMessages(adapter, messages));
    },

    async "experimental.chat.system.transform"({ sessionID, model }, { system }) {
      if (sessionID) await faults.attempt("a request", () => transformSystem(adapter, sessionID, system, model?.limit));
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const session = connection.sessions.get(sessionID);
      session.compaction = "input";
      session.isSummaryUnfinished = true;

      await engine.turns.compactionStarts(sessionID);
      const brief = await engine.beforeCompaction({ session: sessionID, otherBriefs: context });
      if (brief) context.push(brief);
    },

    async "experimental.text.complete"({ sessionID, messageID }, output) {
      output.text = await engine.turns.duringOwnWork(sessionID, () => textToStore(adapter, sessionID, output.text));
      await faults.attempt("the end of a turn", () => reviewText(adapter, sessionID, messageID));
    },
  };
}

async function noticeUserMessage(adapter: Adapter, message: Message): Promise<void> {
  const { engine, connection } = adapter;
  const { info, parts } = message;
  const session = info.sessionID;
  if (parts.every((part) => part.ignored)) return;

  const isFirstSeen = connection.sessions.get(session).model === undefined;
  if (isFirstSeen) await engine.faults.attempt("secrets", () => maskOpeningCommands(adapter, session));

  connection.sessions.get(session).model = info.model;
  await setEarlyAnswersHidden(connection, session, true);
  await engine.faults.attempt("delegation", () => checkBackgroundResults(adapter, parts));
  await maskAttachments(adapter, parts);

  const isAutomatic = parts.every((part) => part.synthetic || part.ignored);
  const notes = await engine.userSpoke({ session, agent: info.agent, typed: typedText(message), isAutomatic });
  for (const note of notes) addHiddenText(message, note);
}

async function textToStore({ engine, connection }: Adapter, id: string, written: string): Promise<string> {
  const session = connection.sessions.get(id);
  const text = engine.cleanText(written);

  if (session.compaction !== "summary") {
    session.reply += `${text}\n`;
    return text;
  }
  if (!session.isSummaryUnfinished) return text;

  session.isSummaryUnfinished = false;
  return engine.finishSummary(id, text);
}
