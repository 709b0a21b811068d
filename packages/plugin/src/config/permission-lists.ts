import { isJsonObject, type JsonObject } from "@idumb/core";
import { matchesWildcard } from "@idumb/enforcement";

/** One rule of OpenCode 2's `permissions` list, with the action named as OpenCode 1 names it. */
export type Rule = { action: string; resource: string; effect: string };

const OPENCODE_1_NAMES = new Map([
  ["shell", "bash"],
  ["subagent", "task"],
]);

export function isEffect(value: unknown): value is string {
  return value === "allow" || value === "ask" || value === "deny";
}

/** Throws when `list` is not a list of rules. */
export function parseRules(list: unknown): Rule[] {
  if (!Array.isArray(list)) throw new Error("permissions must be a list of rules.");

  return list.map((rule: unknown, index) => {
    const { action, resource, effect } = isJsonObject(rule) ? rule : {};
    if (typeof action !== "string" || typeof resource !== "string" || !isEffect(effect)) {
      throw new Error(
        `Rule ${index + 1} of permissions needs an action, a resource and an effect of allow, ask or deny.`,
      );
    }
    return { action: OPENCODE_1_NAMES.get(action) ?? action, resource, effect };
  });
}

/** The rules of a valid `permission` map, in order. */
export function rulesOf(permission: unknown): Rule[] {
  return Object.entries(isJsonObject(permission) ? permission : {}).flatMap(([action, rule]) => {
    const effects = isJsonObject(rule) ? rule : { "*": rule };
    return Object.entries(effects).map(([resource, effect]) => ({ action, resource, effect: String(effect) }));
  });
}

/**
 * A `permission` map that decides as the list does. The last matching rule wins in both, but a map holds an action only
 * once. So wildcard actions come first, and each named action repeats the wildcard rules in their place among its own.
 */
export function permissionMapOf(rules: readonly Rule[]): JsonObject {
  const actions = [...new Set(rules.map(({ action }) => action))];
  const wildcards = actions.filter((action) => action.includes("*"));
  const named = actions.filter((action) => !action.includes("*"));

  const entries = [...wildcards, ...named].map((action) => {
    const effects = new Map<string, string>();
    for (const { resource, effect } of rules.filter((rule) => matchesWildcard(action, rule.action))) {
      if (resource === "*") effects.clear();
      effects.delete(resource);
      effects.set(resource, effect);
    }

    const isBlanket = effects.size === 1 && effects.has("*");
    return [action, isBlanket ? effects.get("*") : Object.fromEntries(effects)];
  });
  return Object.fromEntries(entries);
}
