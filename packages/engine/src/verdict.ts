import type { Code, Refusal } from "@idumb/core";

export type Verdict = { kind: "allow" } | { kind: "ask"; refusal: Refusal } | { kind: "deny"; refusal: Refusal };

export const ALLOW: Verdict = { kind: "allow" };

const STRICTNESS: Record<Verdict["kind"], number> = { allow: 0, ask: 1, deny: 2 };

/** Of two equally strict verdicts, the agent hears the one whose code comes first here. */
const MOST_TELLING: readonly Code[] = [
  "LOOP_DETECTED",
  "ANCHOR_DENIED",
  "PROTECTED_FILE",
  "ROLE_DENIED",
  "DESTRUCTIVE_COMMAND",
  "NO_ACTIVE_TASK",
  "CYCLE_DETECTED",
  "MAX_DEPTH_EXCEEDED",
];

/** Denies the call if there is a refusal, and allows it if there is none. */
export function denyIf(refusal: Refusal | undefined): Verdict {
  return refusal ? { kind: "deny", refusal } : ALLOW;
}

/** The verdict that counts. The order of `verdicts` makes no difference to its kind or its code. */
export function strictest(verdicts: readonly Verdict[]): Verdict {
  const ranked = verdicts.toSorted((a, b) => STRICTNESS[b.kind] - STRICTNESS[a.kind] || rankOf(a) - rankOf(b));
  return ranked[0] ?? ALLOW;
}

function rankOf(verdict: Verdict): number {
  const rank = verdict.kind === "allow" ? -1 : MOST_TELLING.indexOf(verdict.refusal.code);
  return rank < 0 ? MOST_TELLING.length : rank;
}
