import { type Anchor, type AnchoredRule, rulesOf } from "@idumb/core";
import { matchesWildcard } from "../gate/wildcard.js";

/** The rules that hold on a branch. With no branch, as outside git, those that name one do not. */
export function rulesInForce(anchors: readonly Anchor[], branch: string | undefined): AnchoredRule[] {
  return anchors.flatMap(rulesOf).filter((rule) => holdsOn(rule, branch));
}

export function holdsOn({ onBranch = [] }: AnchoredRule, branch: string | undefined): boolean {
  if (onBranch.length === 0) return true;
  return branch !== undefined && onBranch.some((glob) => matchesWildcard(branch, glob));
}
