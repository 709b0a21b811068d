import type { ToolUse } from "@idumb/core";
import type { Act, Call, Place } from "../gate/call.js";
import { matchesCommand } from "../gate/wildcard.js";
import { findGitLosses } from "./git/find.js";
import type { Loss, LossFinder, Suspect } from "./loss.js";
import { findToolLosses } from "./tools/find.js";

const FINDERS: readonly LossFinder[] = [findToolLosses, (suspect) => findGitLosses(suspect, findByAll)];

/** git runs shell code of its own, in an alias or for each submodule, and any finder may know that code. */
async function findByAll(suspect: Suspect): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const finder of FINDERS) losses.push(...(await finder(suspect)));
  return losses;
}

/** A loss, and the step that would cause it. */
export type FoundLoss = Loss & { act: Act };

/** All that a call would lose. Of a step that one of `allowCommands` matches, only ruin counts. */
export async function findLosses(
  call: Call,
  use: ToolUse,
  place: Place,
  allowCommands: readonly string[],
): Promise<FoundLoss[]> {
  const found: FoundLoss[] = [];

  for (const act of call.acts) {
    if (act.effect === "reads") continue;
    const isAllowed = allowCommands.some((glob) => matchesCommand(act.spellings, glob));

    for (const finder of FINDERS) {
      const losses = await finder({ act, call, use, place });
      const counting = losses.filter(({ kind }) => kind === "ruin" || !isAllowed);
      found.push(...counting.map((loss) => ({ ...loss, act })));
    }
  }
  return found;
}
