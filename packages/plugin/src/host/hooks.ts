import { messageOf } from "@idumb/core";
import type { Runtime } from "../runtime.js";
import { setOpenersHidden } from "./answers.js";
import { compactionOf, isFinalReply, isSubtask, latestUser, markAsTemplate } from "./messages.js";
import { closeCall, openCall } from "./open-calls.js";
import { purposeOf } from "./prompts.js";
import { slot } from "./sessions.js";
import { refuseSubtask } from "./tasks.js";
import { usableTokens } from "./tokens.js";
import type { Hooks, MessageInfo, Part } from "./types.js";

/** Those that the host calls most often are synchronous, which spares each call a promise. */
type Unguarded = { [Name in keyof Omit<Hooks, "tool">]: (...args: Parameters<Hooks[Name]>) => unknown };

type Hook = (input: unknown, output: unknown) => Promise<unknown> | undefined;

const DONE = Promise.resolve();

/** `input`: the next conversation is the summariser's. `summary`: the next text is the summary. */
const compacting = slot(() => ({ stage: "none" as "none" | "input" | "summary" }));

/** The features' work on failed calls, which the next request waits for. */
const failures = slot((): { handled?: Promise<unknown> } => ({}));

/** Turns the host's hooks into calls on the features, in order. This is the one wrapper that guards them all. */
export function connect(runtime: Runtime): Hooks {
  const { sessions, client, features, listeners } = runtime;
  const { tools } = features;
  let hasAnswered = false;

  function noticeFailure(part: Part): void {
    if (part.state?.status !== "error") return;
    const session = sessions.get(part.sessionID);
    const call = closeCall(session, part.callID) ?? closeCall(session, part.id);
    if (!call) return;
    const queue = session.get(failures);
    queue.handled = (queue.handled ?? DONE).then(() => features.each("onToolError", call, part));
    runtime.background("a failed call", () => queue.handled);
  }

  function noticePart(part: Part): void {
    if (part.tool === "task") sessions.link(part);
    if (part.tool) noticeFailure(part);
    else if (!hasAnswered && part.type === "step-start") {
      hasAnswered = true;
      features.tell("onFirstAnswer", sessions.get(part.sessionID));
    }
  }

  const hooks: Unguarded = {
    async config(config) {
      runtime.config = config;
      await features.each("configure", config);
    },

    event({ event }) {
      const { type, properties } = event;
      const info = properties.info as MessageInfo;
      if (type === "message.part.updated") noticePart(properties.part as Part);
      else sessions.observe(event);
      if (listeners.size > 0) for (const listener of listeners) listener(event);
      if (type === "session.created") features.tell("onCreated", sessions.get(info.id));
      else if (type === "message.updated" && isFinalReply(info))
        features.tell("onReplied", sessions.get(info.sessionID));
      else if (type === "session.idle" && properties.sessionID) {
        // A compaction that was stopped early must not pass the next request off as its own.
        sessions.get(properties.sessionID).get(compacting).stage = "none";
        features.tell("onIdle", sessions.get(properties.sessionID));
      }
    },

    async dispose() {
      await features.each("dispose");
      await runtime.settle();
    },

    async "command.execute.before"({ command, sessionID, arguments: args }, { parts }) {
      markAsTemplate(parts);
      await features.each("onCommand", { session: sessions.get(sessionID), name: command, args, parts });
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (parts.every((part) => part.ignored)) return;
      const session = sessions.get(sessionID);
      await setOpenersHidden(client, session, true);
      await features.each("onMessage", session, { info: message, parts });
    },

    "chat.params": (_, { options }) => features.each("onProviderOptions", options),

    "tool.definition"({ toolID }, definition) {
      if (tools[toolID]) definition.jsonSchema = tools[toolID].jsonSchema;
    },

    async "tool.execute.before"(input, { args = {} }) {
      const call = await openCall(runtime, input, args);
      try {
        await features.each("beforeTool", call);
      } catch (error) {
        if (!isSubtask(call.id)) throw error;
        refuseSubtask(args, messageOf(error));
      }
    },

    "tool.execute.after"({ sessionID, callID }, result) {
      const call = result && closeCall(sessions.get(sessionID), callID);
      return call && features.each("afterTool", call, result);
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      const asked = latestUser(messages)?.info;
      if (!asked) return;
      const session = sessions.get(asked.sessionID);
      const progress = session.get(compacting);
      if (progress.stage === "input") return;
      progress.stage = "none";
      const request = { session, agent: asked.agent, asked: asked.id, messages, compaction: compactionOf(messages) };
      session.agent = request.agent;
      for (const { parts } of messages.slice(-2)) for (const part of parts) noticeFailure(part);
      const { handled } = session.get(failures);
      if (handled) await handled;
      const showing = setOpenersHidden(client, session, false);
      if (showing) await showing;
      await features.each("onRequest", request);
    },

    "experimental.chat.system.transform"({ sessionID, model }, { system }) {
      if (!sessionID || system[0] === undefined) return undefined;
      const session = sessions.get(sessionID);
      const purpose = purposeOf(system[0], runtime.config);
      if (purpose === "title") return undefined;
      if (purpose === "chat" && model?.limit) session.usableTokens = usableTokens(model.limit);
      const progress = session.get(compacting);
      if (purpose === "chat" && progress.stage !== "input") return features.each("onSystem", session, system);
      progress.stage = "summary";
      return undefined;
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const session = sessions.get(sessionID);
      session.get(compacting).stage = "input";
      await features.each("onCompacting", session, context);
    },

    async "experimental.text.complete"({ sessionID }, output) {
      const session = sessions.get(sessionID);
      await features.each("onText", session, output, session.get(compacting).stage === "summary");
    },
  };

  const guarded = Object.entries(hooks).map(([name, hook]) => [
    name,
    guard(hook as Hook, (error) => features.passOver(name, error)),
  ]);
  return { ...Object.fromEntries(guarded), tool: tools };
}

/** The host expects a promise from every hook, and `onError` may reject it. */
function guard(hook: Hook, onError: (error: unknown) => void): Hook {
  return (input, output) => {
    try {
      return hook(input, output)?.catch(onError) ?? DONE;
    } catch (error) {
      return Promise.reject(error).catch(onError);
    }
  };
}
