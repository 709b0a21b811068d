import type { Anchor } from "./schemas/anchor.js";
import { type Rule, unknownKeysOf } from "./schemas/rule.js";

/** A rule, with the anchor that a refusal quotes. */
export type AnchoredRule = Rule & { anchor: Anchor };

/** The fields of an anchor that say what it enforces. */
export type StoredRules = Pick<Anchor, "denyCommands" | "denyPaths" | "rules">;

/** All that an anchor enforces. It is empty for one that is only remembered. */
export function rulesOf(anchor: Anchor): AnchoredRule[] {
  const understood = (anchor.rules ?? []).filter((rule) => unknownKeysOf(rule).length === 0);

  // A pattern that is stored in both places counts once, in the rule that has its examples and its `instead`.
  const unconditional = understood.filter(isUnconditional);
  const onlyOnTop = (key: "denyCommands" | "denyPaths"): string[] =>
    (anchor[key] ?? []).filter((glob) => !unconditional.some((rule) => rule[key]?.includes(glob)));

  const denyCommands = onlyOnTop("denyCommands");
  const denyPaths = onlyOnTop("denyPaths");
  const plain = denyCommands.length + denyPaths.length > 0 ? [{ denyCommands, denyPaths }] : [];

  return [...plain, ...understood].map((rule) => ({ ...rule, anchor }));
}

/**
 * How a rule is stored in its anchor. The first release enforces the anchor's own `denyCommands` and `denyPaths`, and
 * knows no conditions, so only a rule with none puts its patterns there. A rule that says more is in `rules`, whole.
 */
export function storedFormOf(given: Rule): StoredRules {
  const rule = tidied(given);
  if (!isUnconditional(rule)) return { rules: [rule] };

  const { denyCommands, denyPaths, ...more } = rule;
  return {
    ...(denyCommands && { denyCommands }),
    ...(denyPaths && { denyPaths }),
    ...(Object.keys(more).length > 0 && { rules: [rule] }),
  };
}

function isUnconditional(rule: Rule): boolean {
  return !rule.except?.length && !rule.onBranch?.length && !rule.under && unknownKeysOf(rule).length === 0;
}

/** Drops empty fields and repeats. Spaces around a regular expression or an example may be meant, so they stay. */
function tidied(rule: Rule): Rule {
  const entries = Object.entries(rule).map(([key, value]) => {
    if (!Array.isArray(value)) return [key, value];

    const keepsSpaces = key === "denyContent" || key === "stops" || key === "allows";
    return [key, [...new Set(keepsSpaces ? value : value.map((glob) => glob.trim()))]];
  });

  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value.length !== 0));
}
