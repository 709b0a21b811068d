import { agentsFor, promptOf } from "@idumb/engine";
import { declaredStyle } from "../../config/agent-style.js";
import type { Config } from "../types.js";
import { permissionsFor } from "./agent-permissions.js";

/** Adds iDumb's agents. What the user set under the same name wins, key by key. Safe to run twice. */
export function registerAgents(config: Config, root: string): void {
  config.agent ??= {};

  for (const [name, definition] of agentsFor(root)) {
    const user = config.agent[name] ?? {};
    const usersRules = user.permission ?? {};
    const ownRules = Object.entries(permissionsFor(definition, config.permission ?? {}));
    const needsStyle = definition.style && declaredStyle(name, config) === undefined;

    config.agent[name] = {
      ...(definition.isHidden && { hidden: true }),
      ...user,
      mode: user.mode ?? definition.mode,
      description: user.description ?? definition.description,
      // An agent file that holds only front matter arrives with an empty prompt.
      prompt: user.prompt || promptOf(definition),
      options: { ...(needsStyle && { "output-style": definition.style }), ...user.options },
      // The user's rules go last, in their own order, because the last match wins.
      permission: { ...Object.fromEntries(ownRules.filter(([key]) => !(key in usersRules))), ...usersRules },
    };
  }
}
