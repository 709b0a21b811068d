import { compactionBrief, withCheckpoint } from "@idumb/anchors";
import { newCallHistory } from "@idumb/enforcement";
import { parentOf } from "../lineage.js";
import { keepWords } from "../prompt/kept-words.js";
import type { TypedMessage } from "../prompt/request.js";
import { summaryOf } from "../prompt/session-summary.js";
import { type Runtime, stateOf } from "../runtime.js";

export interface Compacting {
  session: string;
  /** What other plugins have told the summariser, which shares its room. */
  otherBriefs: readonly string[];
  /** From a host that will hide these messages afterwards: all typed since the summary `since`, or "" for none. */
  vanishing?: { since: string; typed: readonly TypedMessage[] };
}

/** A session is about to be compacted. Gives a brief for the summariser, on which no guarantee rests. */
export async function beforeCompaction(runtime: Runtime, compacting: Compacting): Promise<string | undefined> {
  const { workspace, faults } = runtime;
  const { session, otherBriefs, vanishing } = compacting;

  stateOf(runtime, session).callHistory = newCallHistory();

  await faults.attempt("the user's words", async () => {
    if (!vanishing || (await parentOf(runtime, session))) return;
    await keepWords(workspace, session, vanishing.since, vanishing.typed);
  });

  return faults.attempt("compaction", async () => compactionBrief(await summaryOf(runtime, session), otherBriefs));
}

/** The summary as it is to be stored, with a checkpoint at its end. */
export async function finishSummary(runtime: Runtime, session: string, summary: string): Promise<string> {
  const finish = async (): Promise<string> => withCheckpoint(summary, await summaryOf(runtime, session));
  return (await runtime.faults.attempt("compaction", finish)) ?? summary;
}
