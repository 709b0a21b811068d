import { STYLE_KEY } from "../../config/agent-style.js";
import type { Config } from "../types.js";

const ENVIRONMENT = /^You are powered by the model named /m;

export function withholdStyle(providerOptions: Record<string, unknown>): void {
  for (const key of Object.keys(providerOptions)) if (STYLE_KEY.test(key)) delete providerOptions[key];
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
