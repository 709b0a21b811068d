import type { Rule } from "@idumb/core";

const TARGETS = ["denyCommands", "askCommands", "denyPaths", "askPaths", "denyReads", "denyContent"] as const;

/** Joins the rules of one line that differ only in what they stop, and drops empty lists. */
export function merged(rules: readonly Rule[]): Rule[] {
  const byConditions = new Map<string, Rule>();

  for (const { except, ...rest } of rules) {
    const rule: Rule = except?.length ? { ...rest, except } : rest;
    const key = JSON.stringify(rule, (name, value) => (TARGETS.some((target) => target === name) ? true : value));

    const known = byConditions.get(key) ?? rule;
    for (const target of TARGETS) {
      const globs = rule[target];
      if (globs) known[target] = [...new Set([...(known[target] ?? []), ...globs])];
    }
    byConditions.set(key, known);
  }

  return [...byConditions.values()];
}
