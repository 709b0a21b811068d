import { messageOf, Refusal, type ToolUse } from "@idumb/core";
import { type Actor, limitersOf } from "@idumb/enforcement";
import { ALLOW, denyIf, type Verdict } from "../verdict.js";

const CAN_ESCAPE_A_ROLE: readonly ToolUse["kind"][] = ["shell", "write", "move"];

/** The verdict on a call that could not be judged. A fault must neither free a restricted role nor stop a builder. */
export function failClosed(use: ToolUse, chain: readonly Actor[], error: unknown): Verdict {
  const [limiter] = limitersOf(chain);
  if (!limiter || !CAN_ESCAPE_A_ROLE.includes(use.kind)) return ALLOW;

  const reason = `${limiter.agent} is a ${limiter.role}, and this call could not be judged (${messageOf(error)}).`;
  return denyIf(new Refusal("ROLE_DENIED", reason, "Use the tools that read and search, and tell the user."));
}
