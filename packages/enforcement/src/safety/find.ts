import type { ToolUse } from "@idumb/core";
import type { Act, Call, Place } from "../gate/call.js";
import { matchesCommand } from "../gate/wildcard.js";
import { actsInCode } from "./files/code/acts.js";
import { findFileLosses } from "./files/index.js";
import { findGitLosses } from "./git/find.js";
import type { Loss, LossFinder, Suspect } from "./loss.js";
import { findToolLosses } from "./tools/find.js";

const FINDERS: readonly LossFinder[] = [findToolLosses, (suspect) => findGitLosses(suspect, findByAll)];

/** git runs shell code of its own, in an alias or for each submodule, and any finder may know that code. */
async function findByAll(suspect: Suspect): Promise<Loss[]> {
  const { act, call, use, place } = suspect;

  // The finder for files takes a line whole, so it is asked only once.
  const isFirst = act === call.acts.find(({ effect }) => effect !== "reads");
  const losses: Loss[] = isFirst ? await findFileLosses(call, use, place) : [];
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
  const found: FoundLoss[] = await findFileLosses(call, use, place);

  for (const act of call.acts.flatMap((step) => [step, ...actsInCode(step, place)])) {
    if (act.effect === "reads") continue;

    for (const finder of FINDERS) {
      const losses = await finder({ act, call, use, place });
      found.push(...losses.map((loss) => ({ ...loss, act })));
    }
  }

  const isAllowed = ({ spellings }: Act): boolean => allowCommands.some((glob) => matchesCommand(spellings, glob));
  return found.filter(({ kind, act }) => kind === "ruin" || !isAllowed(act));
}
