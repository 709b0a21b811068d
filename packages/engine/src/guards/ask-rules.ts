import { judgeAskRules } from "@idumb/enforcement";
import { ALLOW } from "../verdict.js";
import type { Guard } from "./guard.js";

/** Asks the user before a command or a write that one of their rules wants to be asked about. */
export const askRules: Guard = (_use, { call, facts, job }) => {
  const refusal = call && facts && !job ? judgeAskRules(call, facts) : undefined;

  return refusal ? { kind: "ask", refusal } : ALLOW;
};
