import { declaredStyle } from "../host/agent-options.js";
import type { Config } from "../host/types.js";
import { AGENTS, type AgentDefinition } from "./definitions.js";
import { permissionsFor } from "./permissions.js";
import basics from "./prompts/basics.md";

/** Adds iDumb's agents. What the user set under the same name wins, key by key. Safe to run twice. */
export function registerAgents(config: Config, project: { isLean: boolean } = { isLean: false }): void {
  config.agent ??= {};
  for (const [name, definition] of AGENTS) {
    if (definition.needsLean && !project.isLean) continue;
    const user = config.agent[name] ?? {};
    const chosen = user.permission ?? {};
    const ours = Object.entries(permissionsFor(definition, config.permission ?? {}));
    config.agent[name] = {
      ...(definition.isHidden && { hidden: true }),
      ...user,
      mode: user.mode ?? definition.mode,
      description: user.description ?? definition.description,
      // An agent file that holds only front matter arrives with an empty prompt.
      prompt: user.prompt || promptOf(definition),
      options: {
        ...(definition.style && declaredStyle(name, config) === undefined && { "output-style": definition.style }),
        ...user.options,
      },
      // The user's rules go last, in their own order, because the last match wins.
      permission: { ...Object.fromEntries(ours.filter(([key]) => !(key in chosen))), ...chosen },
    };
  }
}

/** Whether the name is one of iDumb's agents, neither disabled nor given another prompt by the user. */
export function isOwnAgent(name: string, config: Config): boolean {
  const definition = AGENTS.get(name);
  const agent = config.agent?.[name];
  if (!definition || agent?.disable || (definition.needsLean && !agent)) return false;
  return !agent?.prompt || agent.prompt === promptOf(definition);
}

function promptOf(definition: AgentDefinition): string {
  return `${definition.prompt.trim()}\n\n${basics.trim()}`;
}
