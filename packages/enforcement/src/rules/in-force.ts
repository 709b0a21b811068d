import { type Anchor, type AnchoredRule, rulesOf } from "@idumb/core";
import { matchesWildcard } from "../gate/wildcard.js";

const listed = new WeakMap<readonly Anchor[], readonly AnchoredRule[]>();

/** Several guards ask for these in each call, with the same list until an anchor changes. */
export function allRules(anchors: readonly Anchor[]): readonly AnchoredRule[] {
  const rules = listed.get(anchors) ?? anchors.flatMap(rulesOf);
  listed.set(anchors, rules);
  return rules;
}

/** The rules that hold on a branch. With no branch, as outside git, those that name one do not. */
export function rulesInForce(anchors: readonly Anchor[], branch: string | undefined): AnchoredRule[] {
  return allRules(anchors).filter((rule) => holdsOn(rule, branch));
}

export function holdsOn({ onBranch = [] }: AnchoredRule, branch: string | undefined): boolean {
  if (onBranch.length === 0) return true;
  return branch !== undefined && onBranch.some((glob) => matchesWildcard(branch, glob));
}
