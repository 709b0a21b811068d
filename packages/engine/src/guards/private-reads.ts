import { judgeReads } from "@idumb/enforcement";
import { ALLOW, denyIf } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Stops a read of a file that one of the user's rules keeps private. Searches are filtered instead. */
export const privateReads: Guard = (use, { call, facts, job }) =>
  facts && !job ? denyIf(judgeReads(use, call, facts)) : ALLOW;
