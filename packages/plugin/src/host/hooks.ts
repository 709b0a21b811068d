import { messageOf } from "@idumb/core";
import { Stopped } from "../announce.js";
import type { Feature } from "../feature.js";
import type { Runtime } from "../runtime.js";
import { Answered, setOpenersHidden } from "./answers.js";
import { compactionOf, isFinalReply, isSubtask, latestUser, markAsTemplate } from "./messages.js";
import { closeCall, openCall } from "./open-calls.js";
import { purposeOf } from "./prompts.js";
import { slot } from "./sessions.js";
import { refuseSubtask } from "./tasks.js";
import { usableTokens } from "./tokens.js";
import type { Hooks, MessageInfo, Part } from "./types.js";

/** `input`: the next conversation is the summariser's. `summary`: the next text is the summary. */
const compacting = slot(() => ({ stage: "none" as "none" | "input" | "summary" }));

/** The features' work on failed calls, which the next request waits for. */
const failures = slot(() => ({ handled: Promise.resolve() }));

/** Turns the host's hooks into calls on the features, in order. This is the one wrapper that guards them all. */
export function connect(runtime: Runtime, features: readonly Feature[]): Hooks {
  const { sessions, client } = runtime;
  const tools: Hooks["tool"] = Object.assign({}, ...features.map((feature) => feature.tools));
  const listeners = features.filter(({ onEvent }) => onEvent);

  function passOver(step: string, error: unknown): void {
    if (error instanceof Answered || error instanceof Stopped) throw error;
    runtime.fault(step, error);
  }

  async function each(call: (feature: Feature) => unknown): Promise<void> {
    for (const feature of features) {
      try {
        // Most features have nothing to do for most hooks, and must not cost a turn of the event loop.
        const result = call(feature);
        if (result instanceof Promise) await result;
      } catch (error) {
        passOver(feature.name, error);
      }
    }
  }

  function tell(callback: "onCreated" | "onReplied" | "onIdle", id: string): void {
    const session = sessions.get(id);
    for (const feature of features) runtime.background(feature.name, () => feature[callback]?.(session));
  }

  function noticeFailure(part: Part): void {
    if (part.state?.status !== "error") return;
    const session = sessions.get(part.sessionID);
    const call = closeCall(session, part.callID) ?? closeCall(session, part.id);
    if (!call) return;
    const queue = session.get(failures);
    queue.handled = queue.handled.then(() => each((feature) => feature.onToolError?.(call, part)));
    runtime.background("a failed call", () => queue.handled);
  }

  const hooks: Omit<Hooks, "tool"> = {
    async config(config) {
      runtime.config = config;
      await each((feature) => feature.configure?.(config));
    },

    async event({ event }) {
      sessions.observe(event);
      const { type, properties } = event;
      const [info, part] = [properties.info as MessageInfo, properties.part as Part | undefined];
      if (part) noticeFailure(part);
      for (const feature of listeners) runtime.background(feature.name, () => feature.onEvent?.(event));
      if (type === "session.created") tell("onCreated", info.id);
      else if (type === "message.updated" && isFinalReply(info)) tell("onReplied", info.sessionID);
      else if (type === "session.idle" && properties.sessionID) {
        // A compaction that was stopped early must not pass the next request off as its own.
        sessions.get(properties.sessionID).get(compacting).stage = "none";
        tell("onIdle", properties.sessionID);
      }
    },

    async dispose() {
      await each((feature) => feature.dispose?.());
      await runtime.settle();
    },

    async "command.execute.before"({ command, sessionID, arguments: args }, { parts }) {
      markAsTemplate(parts);
      await each((feature) => feature.onCommand?.({ session: sessions.get(sessionID), name: command, args, parts }));
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (parts.every((part) => part.ignored)) return;
      const session = sessions.get(sessionID);
      await setOpenersHidden(client, session, true);
      await each((feature) => feature.onMessage?.(session, { info: message, parts }));
    },

    async "chat.params"(_, { options }) {
      await each((feature) => feature.onProviderOptions?.(options));
    },

    async "tool.definition"({ toolID }, definition) {
      if (tools[toolID]) definition.jsonSchema = tools[toolID].jsonSchema;
    },

    async "tool.execute.before"(input, { args = {} }) {
      const call = await openCall(runtime, input, args);
      try {
        await each((feature) => feature.beforeTool?.(call));
      } catch (error) {
        if (!isSubtask(call.id)) throw error;
        refuseSubtask(args, messageOf(error));
      }
    },

    async "tool.execute.after"({ sessionID, callID }, result) {
      const call = result && closeCall(sessions.get(sessionID), callID);
      if (call) await each((feature) => feature.afterTool?.(call, result));
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      const asked = latestUser(messages)?.info;
      if (!asked) return;
      const session = sessions.get(asked.sessionID);
      if (session.get(compacting).stage === "input") return;
      session.get(compacting).stage = "none";
      const request = { session, agent: asked.agent, asked: asked.id, messages, compaction: compactionOf(messages) };
      session.agent = request.agent;
      for (const { parts } of messages.slice(-2)) for (const part of parts) noticeFailure(part);
      await session.get(failures).handled;
      await setOpenersHidden(client, session, false);
      await each((feature) => feature.onRequest?.(request));
    },

    async "experimental.chat.system.transform"({ sessionID, model }, { system }) {
      if (!sessionID || system[0] === undefined) return;
      const session = sessions.get(sessionID);
      const purpose = purposeOf(system[0], runtime.config);
      if (purpose === "title") return;
      if (purpose === "chat" && model?.limit) session.usableTokens = usableTokens(model.limit);
      if (purpose === "compaction" || session.get(compacting).stage === "input")
        session.get(compacting).stage = "summary";
      else await each((feature) => feature.onSystem?.(session, system));
    },

    async "experimental.session.compacting"({ sessionID }, { context }) {
      const session = sessions.get(sessionID);
      session.get(compacting).stage = "input";
      await each((feature) => feature.onCompacting?.(session, context));
    },

    async "experimental.text.complete"({ sessionID }, output) {
      const session = sessions.get(sessionID);
      await each((feature) => feature.onText?.(session, output, session.get(compacting).stage === "summary"));
    },
  };

  const guarded = Object.entries(hooks).map(([name, hook]) => [
    name,
    (...args: unknown[]) =>
      (hook as (...args: unknown[]) => Promise<void>)(...args).catch((error: unknown) => passOver(name, error)),
  ]);
  return { ...Object.fromEntries(guarded), tool: tools };
}
