import type { AnchoredRule, Earlier } from "@idumb/core";
import type { Place } from "@idumb/enforcement";

/** What the check after a call needs to know of the time before it. */
export interface RuleWatch {
  place: Place;
  startedAt: number;
  /** The path and content rules that the call is held to. */
  rules: AnchoredRule[];
  /** Those that the user let it break, or that except its command. */
  waived: AnchoredRule[];
  /** The user let the call through for another reason, so a breach is only reported. */
  isApproved: boolean;
  /** It runs a git command that brings in others' work, or the user's own. */
  bringsWork: boolean;
  earlier?: Earlier;
}
