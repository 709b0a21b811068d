import type { Config } from "./types.js";

const STYLE_KEY = /^output[-_]?style$/i;
const ENVIRONMENT = /^You are powered by the model named /m;

/** An agent's `output-style`. The host keeps front matter that it does not know among the provider's options. */
export function declaredStyle(agent: string, config: Config): unknown {
  const definition = config.agent?.[agent];
  return (
    Object.entries({ ...definition, ...definition?.options }).find(([key]) => STYLE_KEY.test(key))?.[1] ?? undefined
  );
}

export function withholdStyle(providerOptions: Record<string, unknown>): void {
  for (const key of Object.keys(providerOptions)) if (STYLE_KEY.test(key)) delete providerOptions[key];
}

/** Whether the agent's own prompt stands where the host's base prompt would. */
export function hasOwnPrompt(agent: string, config: Config): boolean {
  return agent === "explore" || !!config.agent?.[agent]?.prompt;
}

/** The system prompt from the environment on, or undefined when its shape is not the known one. */
export function withoutBasePrompt(system: string): string | undefined {
  const start = system.search(ENVIRONMENT);
  return start < 0 ? undefined : system.slice(start);
}

/** Hides a tool from agents that only ever run as subagents, unless the user named it for them. */
export function hideFromSubagents(config: Config, tool: string): void {
  config.agent ??= {};
  config.agent.general ??= {};
  for (const [name, agent] of Object.entries(config.agent)) {
    const mode = agent?.mode ?? (name === "general" ? "subagent" : "all");
    if (agent && mode === "subagent") agent.permission = { [tool]: "deny", ...agent.permission };
  }
}
