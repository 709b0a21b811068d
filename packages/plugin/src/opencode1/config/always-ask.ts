import type { Config } from "../types.js";

/**
 * Makes the host prompt for a permission of iDumb's own, which its default of `"*": "allow"` would grant unseen.
 * The last matching rule wins, so an agent with a wildcard of its own needs the rule too. A user's rule by name stays.
 */
export function alwaysAsk(config: Config, permission: string): void {
  config.permission ??= {};
  config.permission[permission] ??= "ask";
  const chosen = config.permission[permission];
  for (const agent of Object.values(config.agent ?? {})) {
    const rules = agent?.permission;
    if (rules && Object.keys(rules).some((name) => name.includes("*") && rules[name] !== "deny")) {
      rules[permission] ??= chosen;
    }
  }
}
