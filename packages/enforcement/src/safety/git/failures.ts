// An earlier step that puts work away may fail or be skipped, and the line may go on all the same.

import { runsOnlyAfter } from "../../shell/exit-status.js";
import type { Step } from "../../shell/index.js";
import { doubtfulBeyond } from "../doubt.js";
import type { Loss, Suspect } from "../loss.js";
import type { EarlierStep } from "./earlier.js";

/** The line is followed once for each pair of steps, so in a longer one no step counts as sure. */
const MAX_STEPS = 30;
const PROTECTS = /^(stash|add|commit|branch|tag|merge|checkout|switch)$/;

const isSameAs =
  ({ words }: Pick<Step, "words">) =>
  (step: Step): boolean =>
    step.words.join(" ") === words.join(" ");

function mayHaveFailed({ act, invocation }: EarlierStep, { act: later, call }: Suspect): boolean {
  if (!PROTECTS.test(invocation.subcommand)) return false;

  return call.acts.length > MAX_STEPS || !runsOnlyAfter(call.command ?? "", isSameAs(act), isSameAs(later));
}

/**
 * What a git command would lose after the earlier steps, and what more it would if those failed that it does not wait
 * for. `lossesAfter` judges the command as if only the given steps came before it.
 */
export async function withFailures(
  suspect: Suspect,
  earlier: EarlierStep[],
  lossesAfter: (steps: EarlierStep[]) => Loss[] | Promise<Loss[]>,
): Promise<Loss[]> {
  const losses = [...(await lossesAfter(earlier))];
  let remaining = earlier;

  // The last step fails first, since an `add` that succeeds exposes new files to a reset when the `commit` does not.
  for (const failed of earlier.filter((step) => mayHaveFailed(step, suspect)).toReversed()) {
    remaining = remaining.filter((step) => step !== failed);
    losses.push(...doubtfulBeyond(losses, await lossesAfter(remaining)));
  }
  return losses;
}
