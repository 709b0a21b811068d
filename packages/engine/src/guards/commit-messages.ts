import { judgeCommitMessages } from "@idumb/enforcement";
import { expansionFor } from "../rules/expansion.js";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Stops a commit whose subject breaks a rule, or cannot be known. */
export const commitMessages: Guard = async (use, situation) => {
  const { facts } = situation;
  const expansion = await expansionFor(use, situation, "commitMessage");

  return expansion && facts ? denyIf(await judgeCommitMessages(expansion, facts.rules, facts.place)) : ALLOW;
};
