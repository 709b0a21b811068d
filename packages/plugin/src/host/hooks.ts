import { messageOf } from "@idumb/core";
import { type Call, readCall } from "@idumb/enforcement";
import { Stopped } from "../announce.js";
import type { Feature, ToolCall } from "../feature.js";
import type { Runtime } from "../runtime.js";
import { Answered, setOpenersHidden } from "./answers.js";
import { compactionOf, isSubtask, latestUser, markAsTemplate } from "./messages.js";
import { purposeOf } from "./prompts.js";
import { slot } from "./sessions.js";
import { refuseSubtask } from "./tasks.js";
import type { Hooks, Part } from "./types.js";

/** `input`: the next conversation is the summariser's. `summary`: the next text is the summary. */
const compacting = slot(() => ({ stage: "none" as "none" | "input" | "summary" }));

const openCalls = slot(() => new Map<string, ToolCall>());

/** Turns the host's hooks into calls on the features, in order. This is the one wrapper that guards them all. */
export function connect(runtime: Runtime, features: readonly Feature[]): Hooks {
  const { sessions, client } = runtime;

  async function attempt(step: string, work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      if (error instanceof Answered || error instanceof Stopped) throw error;
      runtime.fault(step, error);
    }
  }

  async function each(call: (feature: Feature) => unknown): Promise<void> {
    for (const feature of features) await attempt(feature.name, () => call(feature));
  }

  function takeCall(session: string, id = ""): ToolCall | undefined {
    const calls = sessions.get(session).get(openCalls);
    const call = calls.get(id);
    calls.delete(id);
    return call;
  }

  const hooks: Omit<Hooks, "tool"> = {
    async config(config) {
      runtime.config = config;
      await each((feature) => feature.configure?.(config));
    },

    async event({ event }) {
      sessions.observe(event);
      const part = event.properties.part as Part | undefined;
      const failed =
        part?.state?.status === "error" && (takeCall(part.sessionID, part.callID) ?? takeCall(part.sessionID, part.id));
      if (failed) runtime.background("a failed call", () => each((feature) => feature.onToolError?.(failed, part)));
      for (const feature of features) {
        if (feature.onEvent) runtime.background(feature.name, () => feature.onEvent?.(event));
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

    async "tool.execute.before"({ tool, sessionID, callID }, { args = {} }) {
      const session = sessions.get(sessionID);
      // No request precedes a subtask command, so the agent of the last one may be out of date.
      if (isSubtask(callID)) session.agent = undefined;
      let reading: [Call | undefined] | undefined;
      const read = (): Call | undefined => {
        reading ??= [readCall(tool, args, runtime.place, runtime.workspace.settings.gate)];
        return reading[0];
      };
      const isUsers = isSubtask(callID) && String(args.command).startsWith("idumb:");
      if (isUsers) session.usersCall = callID;
      const call = { isUsers, session, agent: await sessions.agentOf(sessionID), tool, id: callID, args, read };
      session.get(openCalls).set(callID, call);
      try {
        await each((feature) => feature.beforeTool?.(call));
      } catch (error) {
        if (!isSubtask(callID)) throw error;
        refuseSubtask(args, messageOf(error));
      }
    },

    async "tool.execute.after"({ sessionID, callID }, result) {
      const call = result && takeCall(sessionID, callID);
      if (call) await each((feature) => feature.afterTool?.(call, result));
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      const asked = latestUser(messages)?.info;
      if (!asked) return;
      const session = sessions.get(asked.sessionID);
      if (session.get(compacting).stage === "input") return;
      session.get(compacting).stage = "none";
      const request = { session, agent: asked.agent, messages, compaction: compactionOf(messages) };
      session.agent = request.agent;
      await setOpenersHidden(client, session, false);
      await each((feature) => feature.onRequest?.(request));
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID || system[0] === undefined) return;
      const session = sessions.get(sessionID);
      const purpose = purposeOf(system[0], runtime.config);
      if (purpose === "title") return;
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
    (...args: unknown[]) => attempt(name, () => (hook as (...args: unknown[]) => unknown)(...args)),
  ]);
  return { ...Object.fromEntries(guarded), tool: Object.assign({}, ...features.map((feature) => feature.tools)) };
}
