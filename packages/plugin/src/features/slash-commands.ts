import { IdumbError, messageOf, Refusal } from "@idumb/core";
import { announce } from "../announce.js";
import { parseSlash } from "../commands/slash.js";
import type { Group } from "../commands/spec.js";
import type { Feature } from "../feature.js";
import { Answered, answer, postWaitingAnswers } from "../host/answers.js";
import { progressToasts } from "../host/progress.js";
import type { Runtime } from "../runtime.js";

/**
 * A placeholder that no argument reaches. Without one the host appends the arguments to the template, and then runs
 * any shell substitution in them.
 */
const TEMPLATE = "$999999";

/** The slash door onto the commands. */
export function slashCommands(runtime: Runtime, groups: readonly Group[]): Feature {
  const registered = new Map<string, Group>();
  return {
    name: "slash commands",

    configure(config) {
      config.command ??= {};
      for (const group of groups.filter(({ slash }) => slash)) {
        for (const name of [`idumb:${group.name}`, ...(group.slash === "alias" ? [group.name] : [])]) {
          config.command[name] ??= { template: TEMPLATE, description: group.help };
          if (config.command[name].template === TEMPLATE) registered.set(name, group);
        }
      }
    },

    onIdle: (session) => postWaitingAnswers(runtime.client, session),

    async onCommand({ session, name, args, parts }) {
      const group = registered.get(name);
      if (!group) return;
      let text: string;
      let isError = false;
      try {
        const { command, input } = parseSlash(group, args);
        const outcome = await command.run(input, {
          ...(await runtime.contextOf(session.id, "slash")),
          onProgress: progressToasts(runtime.client),
        });
        if (outcome.delegate) {
          parts.splice(0, parts.length, { type: "subtask", ...outcome.delegate, command: `idumb:${group.name}` });
          return;
        }
        text = input.has("json") ? JSON.stringify(outcome.data ?? null, null, 2) : outcome.text;
      } catch (error) {
        if (!(error instanceof IdumbError)) runtime.fault(`/${name}`, error);
        if (error instanceof Refusal) await announce(runtime, error, session.id);
        [text, isError] = [messageOf(error), true];
      }
      await runtime.guard(`/${name}`, () => answer(runtime.client, session, text, isError));
      throw new Answered(text);
    },
  };
}
