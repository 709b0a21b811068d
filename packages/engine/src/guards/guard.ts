import type { ProjectSecrets, Refusal, Settings, ToolUse } from "@idumb/core";
import type { Call, CallHistory, Situation as GateFacts, WatchedCall } from "@idumb/enforcement";
import type { JobRequest } from "../actions/context.js";
import type { Caller } from "../session-state.js";
import { ALLOW, denyIf, type Verdict } from "../verdict.js";

/** All that a guard may know besides the call itself. */
export interface Situation {
  settings: Settings;
  secrets?: ProjectSecrets | undefined;
  /** Told what the user should hear of once, such as a rule that cannot be checked. */
  onProblem?: ((message: string) => void) | undefined;
  /** From the top-level agent down to the one that makes the call. */
  callers: readonly Caller[];
  /** Set when one of the user's commands makes the call, which then speaks for the user and not for the agent. */
  job?: JobRequest | undefined;
  /** A command hands work to the current agent again, only to give it a clean context. */
  isFork?: boolean | undefined;
  /** What the call would run and write. Undefined for a tool that is not known to write. */
  call: Call | undefined;
  /** Roles, rules and tasks. They are not looked up for a call that can change nothing. */
  facts: GateFacts | undefined;
  /** The session's calls so far, and this one as the signals see it. */
  repetition?: { history: CallHistory; watched: WatchedCall } | undefined;
}

/** Guards are independent, and remember nothing: the strictest verdict wins, so their order does not matter. */
export type Guard = (use: ToolUse, situation: Situation) => Verdict | Promise<Verdict>;

/** Makes a guard of one of the gate's rules. Those bind agents, and not the user's own commands. */
export function gateGuard(judge: (call: Call, facts: GateFacts) => Refusal | undefined): Guard {
  return (_use, { call, facts, job }) => (call && facts && !job ? denyIf(judge(call, facts)) : ALLOW);
}
