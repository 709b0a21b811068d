import { judgeInnerCalls } from "@idumb/enforcement";
import { expansionFor } from "../rules/expansion.js";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Holds what a script, a recipe or an alias would run to the rules that deny a command or ask about it. */
export const innerCommands: Guard = async (use, situation) => {
  const { call, facts } = situation;
  if (!facts || call?.acts.every(({ effect }) => effect === "reads")) return ALLOW;

  const expansion = await expansionFor(use, situation, "denyCommands", "askCommands");
  const isWrapped = expansion && expansion.inner.length > 0;
  return (isWrapped ? judgeInnerCalls(expansion, facts.rules, facts.place) : undefined) ?? ALLOW;
};
