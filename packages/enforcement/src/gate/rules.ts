import { type Anchor, type AnchoredRule, escapeMarkers, excerpt, Refusal } from "@idumb/core";
import { branchesOf } from "../rules/branches.js";
import { allRules, holdsOn } from "../rules/in-force.js";
import { commandMatch, exceptsAct, pathMatch } from "../rules/matching.js";
import { quoteOf, ruleRefusal } from "../rules/refusal.js";
import type { Act, Call, Place } from "./call.js";

/** A rule that a call falls under, and what the call does, as the start of a sentence. */
interface Match {
  rule: AnchoredRule;
  text: string;
}

/** Enforces the denied commands and paths of the user's anchors, for every agent. */
export function judgeRules(call: Call, anchors: readonly Anchor[], place: Place): Refusal | undefined {
  const [match] = matchesOf(call, anchors, place, "deny");
  return match && ruleRefusal(match.rule, match.text);
}

/** One answer settles the whole call, so the question quotes every rule that asks about it. */
export function askRules(call: Call, anchors: readonly Anchor[], place: Place): Refusal | undefined {
  const matches = [...matchesOf(call, anchors, place, "ask")];
  if (matches.length === 0) return undefined;

  const reasons = matches.map(({ rule, text }) => `${text}, which needs the user's approval: ${quoteOf(rule)}`);
  const instead = matches.find(({ rule }) => rule.instead)?.rule.instead;
  const next = instead ? `Use \`${instead}\` instead.` : "Go on without it, and tell the user why it is needed.";

  return new Refusal("ANCHOR_DENIED", escapeMarkers(reasons.join(" ")), escapeMarkers(next));
}

function* matchesOf(call: Call, anchors: readonly Anchor[], place: Place, kind: "deny" | "ask"): Generator<Match> {
  let branches: (string | undefined)[] | undefined;
  const onItsBranch = (rule: AnchoredRule): Call => {
    if (!rule.onBranch?.length) return call;

    branches ??= branchesOf(call, place);
    return { ...call, acts: call.acts.filter((_, at) => holdsOn(rule, branches?.[at])) };
  };

  const written = new Map<Act, string[]>();
  const namesOf = (act: Act): string[] => {
    const names = written.get(act) ?? writtenNames(act);
    written.set(act, names);
    return names;
  };

  const matchOf = (rule: AnchoredRule, part: Call): string | undefined => {
    const commandGlob = commandMatch(rule, kind === "deny" ? rule.denyCommands : rule.askCommands, part, place);
    if (commandGlob !== undefined) return `This command matches "${commandGlob}"`;

    const globs = kind === "deny" ? rule.denyPaths : rule.askPaths;
    if (!globs?.length) return undefined;

    for (const act of part.acts) {
      for (const name of namesOf(act)) {
        const glob = pathMatch(rule, globs, name, place);
        if (glob !== undefined && !exceptsAct(rule, act, place))
          return `Writing ${excerpt(name, 200)} matches "${glob}"`;
      }
    }
    return undefined;
  };

  for (const rule of allRules(anchors)) {
    // The branch is looked up only for a call that the rule would otherwise stop.
    const text = matchOf(rule, call) && matchOf(rule, onItsBranch(rule));
    if (text) yield { rule, text };
  }
}

function writtenNames({ writes }: Act): string[] {
  return writes.flatMap(({ name, real, contents }) => [
    name,
    ...(real === name ? [] : [real]),
    ...(contents?.() ?? []),
  ]);
}
