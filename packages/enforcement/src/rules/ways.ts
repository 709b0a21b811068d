// What the rules about commands share when they look into scripts, recipes and aliases.

import { type AnchoredRule, excerpt } from "@idumb/core";
import type { Act, Call, Place } from "../gate/call.js";
import type { Expansion, InnerCall } from "../indirection/expand.js";
import { branchesOf } from "./branches.js";
import { holdsOn } from "./in-force.js";

/** The inner calls that lead from a command line to some code, the outermost first. Empty for the line itself. */
export type Way = readonly InnerCall[];

/** `through the "release" script of package.json, then scripts/ship.sh` */
export function describeWay(way: Way): string {
  return `through ${way.map(({ source }) => excerpt(source, 120)).join(", then ")}`;
}

/** The steps at the end of a way that run on a branch where the rule holds. */
export function stepsOnBranch(rule: AnchoredRule, top: Expansion, way: Way, place: Place): Act[] {
  const { call } = way.at(-1) ?? top;
  if (!rule.onBranch?.length) return call.acts;

  // An outer line may switch the branch before it starts the next.
  const earlier = way.flatMap(({ startedBy }, at) => {
    const { acts } = (way[at - 1] ?? top).call;
    return acts.slice(0, acts.indexOf(startedBy));
  });

  const branches = branchesOf({ ...call, acts: [...earlier, ...call.acts] }, place).slice(earlier.length);
  return call.acts.filter((_, at) => holdsOn(rule, branches[at]));
}

export function callOfStep(act: Act): Call {
  return { tool: "", command: act.words.join(" "), acts: [act] };
}
