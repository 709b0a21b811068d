import { Refusal, type Role } from "@idumb/core";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

const NOT_BUILDING: readonly Role[] = ["reader", "planner", "verifier"];

/** Stops `/implement` while the user has chosen an agent that is meant to change nothing. */
export const implementing: Guard = (_use, { job, facts }) => {
  const actor = facts?.chain[0];
  if (job?.kind !== "step" || job.step !== "implement") return ALLOW;
  if (!actor || !NOT_BUILDING.includes(actor.role)) return ALLOW;

  const reason = `${actor.agent} is a ${actor.role}, so nothing can be built under it.`;
  return denyIf(new Refusal("ROLE_DENIED", reason, "Switch to the build agent, and run /implement again."));
};
