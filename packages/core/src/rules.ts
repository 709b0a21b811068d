import type { Anchor } from "./schemas/anchor.js";
import { type Rule, unknownKeysOf } from "./schemas/rule.js";

/** A rule, with the anchor that a refusal quotes. */
export type AnchoredRule = Rule & { anchor: Anchor };

/** All that an anchor enforces. It is empty for one that is only remembered. */
export function rulesOf(anchor: Anchor): AnchoredRule[] {
  const { denyCommands = [], denyPaths = [], rules = [] } = anchor;

  const plain = denyCommands.length + denyPaths.length > 0 ? [{ denyCommands, denyPaths }] : [];
  const understood = rules.filter((rule) => unknownKeysOf(rule).length === 0);

  return [...plain, ...understood].map((rule) => ({ ...rule, anchor }));
}
