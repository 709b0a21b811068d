import { IdumbError, messageOf } from "@idumb/core";
import { parseSlash } from "../commands/slash.js";
import type { Group } from "../commands/spec.js";
import type { Feature } from "../feature.js";
import { Answered, answer } from "../host/answers.js";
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
        const name = `idumb:${group.name}`;
        config.command[name] ??= { template: TEMPLATE, description: group.help };
        if (config.command[name].template === TEMPLATE) registered.set(name, group);
      }
    },

    async onCommand({ session, name, args }) {
      const group = registered.get(name);
      if (!group) return;
      let text: string;
      let isError = false;
      try {
        const { command, input } = parseSlash(group, args);
        const outcome = await command.run(input, await runtime.contextOf(session.id, "slash"));
        text = input.has("json") ? JSON.stringify(outcome.data ?? null, null, 2) : outcome.text;
      } catch (error) {
        if (!(error instanceof IdumbError)) runtime.fault(`/${name}`, error);
        [text, isError] = [messageOf(error), true];
      }
      await runtime.guard(`/${name}`, () => answer(runtime.client, session, text, isError));
      throw new Answered(text);
    },
  };
}
