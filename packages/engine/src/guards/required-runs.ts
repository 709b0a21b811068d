import { Storage } from "@idumb/core";
import { judgeRequiredRuns, type RunRecord } from "@idumb/enforcement";
import { expansionFor } from "../rules/expansion.js";
import { runRecords } from "../rules/passed-runs.js";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

const NO_RECORD = async (): Promise<RunRecord> => "none";

/** Stops a command until those that a rule requires before it have passed. */
export const requiredRuns: Guard = async (use, situation) => {
  const {
    facts,
    callers: [top],
  } = situation;

  const expansion = await expansionFor(use, situation, "before");
  if (!expansion || !facts) return ALLOW;

  // Outside a session, as for `idumb check`, nothing has run.
  const recordOf = top ? runRecords(new Storage(facts.place.root), top.session) : NO_RECORD;
  return denyIf(await judgeRequiredRuns(expansion, facts.rules, facts.place, recordOf));
};
