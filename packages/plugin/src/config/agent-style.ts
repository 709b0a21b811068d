import type { Config } from "../opencode1/types.js";

export const STYLE_KEY = /^output[-_]?style$/i;

/** The `output-style` among an agent's fields, however it is spelled. */
export function styleAmong(fields: object): unknown {
  return Object.entries(fields).find(([key]) => STYLE_KEY.test(key))?.[1] ?? undefined;
}

/** An agent's `output-style`. A config keeps front matter that the host does not know among the provider's options. */
export function declaredStyle(agent: string, config: Config): unknown {
  const definition = config.agent?.[agent];
  return styleAmong({ ...definition, ...definition?.options });
}
