import type { Refused } from "../refused.js";

export interface Verified {
  kind: "verified";
  /** Says what was checked, or that the project has no check. */
  sentence: string;
}

/** The answer to "may this task be completed?". */
export type CompletionVerdict = Verified | Refused;

export function verified(sentence: string): Verified {
  return { kind: "verified", sentence };
}
