import { type Code, type Keep, mergeKeeps, Refusal } from "@idumb/core";

/** `keep` is saved before the call runs: at once, or when the user has let it go ahead. */
export type Verdict =
  | { kind: "allow" }
  | { kind: "save"; keep: Keep }
  | { kind: "ask"; refusal: Refusal; keep?: Keep | undefined }
  /** Not even the user can lift a final refusal. */
  | { kind: "deny"; refusal: Refusal; keep?: Keep | undefined; isFinal?: boolean };

export type Objection = Extract<Verdict, { refusal: Refusal }>;

export const ALLOW: Verdict = { kind: "allow" };

const STRICTNESS: Record<Verdict["kind"], number> = { allow: 0, save: 1, ask: 2, deny: 3 };

/** Of two equally strict verdicts, the agent hears the one whose code comes first here. */
const MOST_TELLING: readonly Code[] = [
  "LOOP_DETECTED",
  "ANCHOR_DENIED",
  "PROTECTED_FILE",
  "ROLE_DENIED",
  "DESTRUCTIVE_COMMAND",
  "HOOKS_SKIPPED",
  "NO_ACTIVE_TASK",
  "CYCLE_DETECTED",
  "MAX_DEPTH_EXCEEDED",
];

/** Denies the call if there is a refusal, and allows it if there is none. */
export function denyIf(refusal: Refusal | undefined): Verdict {
  return refusal ? { kind: "deny", refusal } : ALLOW;
}

export function isObjection(verdict: Verdict): verdict is Objection {
  return verdict.kind === "ask" || verdict.kind === "deny";
}

export function isFinal(verdict: Verdict): boolean {
  return verdict.kind === "deny" && verdict.isFinal === true;
}

export function keepOf(verdict: Verdict): Keep | undefined {
  return verdict.kind === "allow" ? undefined : verdict.keep;
}

/** What is left of a verdict once the call is to run all the same. */
export function lifted(verdict: Verdict): Verdict {
  const keep = keepOf(verdict);
  return keep ? { kind: "save", keep } : ALLOW;
}

/**
 * The verdict that counts, with all that any of them would keep. One answer settles every question about a call, so a
 * question gives the reasons of all. The order of `verdicts` makes no difference to the kind or the code.
 */
export function strictest(verdicts: readonly Verdict[]): Verdict {
  const keep = mergeKeeps(verdicts.flatMap((verdict) => keepOf(verdict) ?? []));
  const heard = objectionsHeard(verdicts);

  const [first] = heard;
  if (!first) return keep ? { kind: "save", keep } : ALLOW;

  const reasons = new Set(heard.map(({ refusal }) => refusal.reason));
  const refusal = new Refusal(first.refusal.code, [...reasons].join(" "), first.refusal.next);
  return { ...first, refusal, ...(keep && { keep }) };
}

/** The objections whose reasons the user is shown: the most telling refusal, or else every question. */
export function objectionsHeard(verdicts: readonly Verdict[]): Objection[] {
  const ranked = verdicts
    .filter(isObjection)
    .toSorted((a, b) => STRICTNESS[b.kind] - STRICTNESS[a.kind] || rankOf(a) - rankOf(b));

  return ranked[0]?.kind === "deny" ? ranked.slice(0, 1) : ranked;
}

function rankOf(objection: Objection): number {
  if (isFinal(objection)) return -1;

  const rank = MOST_TELLING.indexOf(objection.refusal.code);
  return rank < 0 ? MOST_TELLING.length : rank;
}
