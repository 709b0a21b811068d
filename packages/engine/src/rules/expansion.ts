import { type Rule, rulesOf, type ToolUse } from "@idumb/core";
import { type Call, type Expansion, expandCall, shellPlaceOf } from "@idumb/enforcement";
import type { Situation } from "../guards/guard.js";

/** Several guards ask about one call, and its scripts are read once. */
const expansions = new WeakMap<Call, Promise<Expansion>>();

/** What an agent's command starts. Undefined, with no file read, unless some rule has one of these fields. */
export async function expansionFor(
  use: ToolUse,
  { call, facts, job }: Situation,
  ...fields: (keyof Rule)[]
): Promise<Expansion | undefined> {
  if (use.kind !== "shell" || !call || !facts || job) return undefined;

  const isWanted = facts.rules.some((anchor) =>
    rulesOf(anchor).some((rule) => fields.some((field) => rule[field]?.length)),
  );
  if (!isWanted) return undefined;

  return expansionOf(call, shellPlaceOf(use, facts.place));
}

export function expansionOf(call: Call, place: Parameters<typeof expandCall>[1]): Promise<Expansion> {
  const expansion = expansions.get(call) ?? expandCall(call, place);
  expansions.set(call, expansion);
  return expansion;
}
