import { Refusal } from "@idumb/core";
import { judgeChain } from "@idumb/delegation";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Stops an agent from delegating to one of its own callers, or past the depth limit. */
export const delegationChain: Guard = (use, { callers, isFork, settings }) => {
  if (use.kind !== "delegate") return ALLOW;

  const agents = callers.map(({ agent }) => agent);
  if (callers.some(({ session }) => session === use.resumes)) {
    const reason = `The session to resume is in the chain: ${agents.join(" > ")}.`;
    return denyIf(new Refusal("CYCLE_DETECTED", reason, "Start a new subagent in its place."));
  }

  // A fork repeats its agent on purpose, so only its depth counts.
  const chain = isFork && use.agent === agents.at(-1) ? agents.map(() => "the user") : agents;
  return denyIf(judgeChain(chain, use.agent, settings.delegation.maxDepth));
};
