import { realpathSync } from "node:fs";
import { excerpt, findRoot, Refusal } from "@idumb/core";
import { limitersOf } from "@idumb/enforcement";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

const NEXT = "Stay in this folder and use absolute paths, or ask the user to move the session.";

/** iDumb sees only the calls made in its own project, so a session that something binds must not move itself out. */
export const leavingProject: Guard = (use, { facts, settings }) => {
  if (use.kind !== "move" || !facts || rootOf(use.folder) === facts.place.root) return ALLOW;

  const outside = `${excerpt(use.folder, 200)} is outside this project`;
  const [rule] = facts.rules;
  if (rule) {
    const reason = `${outside}, where the user's rules would no longer hold, such as ${rule.id}.`;
    return denyIf(new Refusal("ANCHOR_DENIED", reason, NEXT));
  }

  const [limiter] = limitersOf(facts.chain);
  if (limiter) {
    const reason = `${outside}, where the limits of ${limiter.agent}, a ${limiter.role}, would no longer hold.`;
    return denyIf(new Refusal("ROLE_DENIED", reason, NEXT));
  }

  if (settings.governance.level !== "strict") return ALLOW;
  return denyIf(new Refusal("ROLE_DENIED", `${outside}, where the strict level would no longer hold.`, NEXT));
};

function rootOf(folder: string): string {
  try {
    return findRoot(realpathSync.native(folder));
  } catch {
    // The folder does not exist, which the host will say.
    return findRoot(folder);
  }
}
