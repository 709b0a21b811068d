import { type Anchor, type AnchoredRule, escapeMarkers, Refusal } from "@idumb/core";
import type { Place } from "../gate/call.js";
import { type Expansion, waysOf } from "../indirection/expand.js";
import { allRules } from "./in-force.js";
import { commandMatch } from "./matching.js";
import { isRecommended } from "./recommended.js";
import { quoteOf, ruleRefusal } from "./refusal.js";
import { describeWay, stepsOnBranch } from "./ways.js";

interface Match {
  rule: AnchoredRule;
  text: string;
}

/** Holds the code that a call starts out of sight to the commands that the rules deny, or ask about. */
export function judgeInnerCalls(
  top: Expansion,
  anchors: readonly Anchor[],
  place: Place,
): { kind: "deny" | "ask"; refusal: Refusal } | undefined {
  const rules = allRules(anchors);

  const [denied] = matchesOf(top, rules, "denyCommands", place);
  if (denied) return { kind: "deny", refusal: ruleRefusal(denied.rule, denied.text) };

  const asked = matchesOf(top, rules, "askCommands", place);
  if (asked.length === 0) return undefined;

  const reasons = asked.map(({ rule, text }) => `${text}, which needs the user's approval: ${quoteOf(rule)}`);
  const next = "Go on without it, and tell the user why it is needed.";
  return { kind: "ask", refusal: new Refusal("ANCHOR_DENIED", escapeMarkers(reasons.join(" ")), next) };
}

function matchesOf(
  top: Expansion,
  rules: readonly AnchoredRule[],
  key: "denyCommands" | "askCommands",
  place: Place,
): Match[] {
  const ways = waysOf(top);

  return rules.flatMap((rule) => {
    // A line that matches as it is written gets its answer from the plain rule.
    if (ways.length === 0 || matchAt(rule, [])) return [];

    for (const way of ways) {
      const glob = matchAt(rule, way);
      if (glob === undefined || way.some((inner) => isRecommended(inner, rule, glob, place))) continue;

      return [{ rule, text: `This runs a command that matches "${glob}" ${describeWay(way)}` }];
    }
    return [];
  });

  function matchAt(rule: AnchoredRule, way: (typeof ways)[number]): string | undefined {
    const { call } = way.at(-1) ?? top;
    if (commandMatch(rule, rule[key], call, place) === undefined) return undefined;

    return commandMatch(rule, rule[key], { ...call, acts: stepsOnBranch(rule, top, way, place) }, place);
  }
}
