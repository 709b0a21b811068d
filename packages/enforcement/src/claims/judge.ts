// Holds a reply's claims against the record of the session's checks and changes.

import { ABSENT, type RecordedCall, type RecordedCheck, UNKNOWN } from "@idumb/core";
import type { Claim } from "./read.js";

export interface ClaimRecord {
  /** Oldest first, subagents' included. */
  checks: readonly RecordedCheck[];
  /** Oldest first, with source files only. */
  changes: readonly RecordedCall[];
  /** The session changed files, and none of them is source. */
  isDocsOnly: boolean;
  /** Commands and tools that ended well, and that the record does not know for checks. */
  otherRuns: readonly { command: string; at: number }[];
}

export type Doubt = { claim: Claim } & (
  | { why: "never" }
  | { why: "failed"; run: RecordedCheck }
  | { why: "outdated"; run: RecordedCheck; files: string[] }
);

type Moment = Pick<RecordedCheck, "at" | "editedAfter">;

const RUNS_SEARCHED = 20;
/** These compile the code before they test it. */
const COMPILING_RUNNER =
  /\b(?:cargo|go|mvnw?|gradlew?|dotnet|swift|xcodebuild|sbt|mix|stack|cabal|zig|bazel|make|lake)\b/;
const LOOKS_LIKE_CHECK = /test|spec|check|verif|validat|build|compil|\b(?:ci|make|tsc|gcc|clang|javac|rustc)\b|g\+\+/i;

/** The claims that the record does not bear out, at most one of each kind. */
export function judgeClaims(claims: readonly Claim[], record: ClaimRecord): Doubt[] {
  const doubts = new Map<Claim["kind"], Doubt>();
  const judged = new Set<string>();

  for (const claim of claims) {
    const key = `${claim.kind} ${claim.scope}`;
    // "All green" beside "the tests pass" only sums that up.
    const isSummary = claim.kind === "any" && claims.some(({ kind }) => kind !== "any");
    if (isSummary || judged.has(key) || doubts.has(claim.kind)) continue;
    judged.add(key);

    const doubt = doubtAbout(claim, record);
    if (doubt) doubts.set(claim.kind, doubt);
  }
  return [...doubts.values()];
}

function doubtAbout(claim: Claim, { checks, changes, isDocsOnly, otherRuns }: ClaimRecord): Doubt | undefined {
  const isCurrent = (run: Moment): boolean => changedAfter(changes, run).length === 0;
  const bearing = checks.filter((run) => bearsOn(run, claim));

  // A later run on other files, such as a baseline under `git stash`, says nothing of these.
  const newestCurrent = bearing.slice(-RUNS_SEARCHED).findLast(isCurrent);
  const runs = newestCurrent ? bearing.slice(0, bearing.indexOf(newestCurrent) + 1) : bearing;
  const last = runs.at(-1);

  // A check that iDumb does not know may have run since.
  const unknown = otherRuns.findLast(({ command }) => LOOKS_LIKE_CHECK.test(command));
  if (unknown && unknown.at > (last?.at ?? 0) && isCurrent(unknown)) return undefined;

  if (!last) return isDocsOnly ? undefined : { claim, why: "never" };

  const files = changedAfter(changes, last);
  if (files.length > 0) return { claim, why: "outdated", run: last, files };

  const lastWide = runs.findLast(({ isNarrow }) => !isNarrow);
  if (claim.scope === "part") {
    // A wider run that failed does not say which part failed.
    const current = runs.slice(-RUNS_SEARCHED).filter(isCurrent);
    const isRefuted = last.isNarrow && current.every(({ result }) => result === "failed");
    return isRefuted ? { claim, why: "failed", run: last } : undefined;
  }

  if (last.result === "failed") return { claim, why: "failed", run: last };
  if (!last.isNarrow || !lastWide) return undefined;

  // After a narrow run, even "all tests" may mean all of that run's, unless a wider one fails on the same files.
  const sinceWide = changedAfter(changes, lastWide);
  if (sinceWide.length > 0) {
    return claim.scope === "whole" ? { claim, why: "outdated", run: lastWide, files: sinceWide } : undefined;
  }

  const saysAll = claim.scope === "whole" || /\ball (?:the )?tests\b/i.test(claim.quote);
  return saysAll && lastWide.result === "failed" ? { claim, why: "failed", run: lastWide } : undefined;
}

function bearsOn({ kinds, command, result }: RecordedCheck, { kind, quote }: Claim): boolean {
  if (kind === "any") return true;
  if (kind === "test") return kinds.includes("test");

  // A run of several checks does not say which of them failed, but a pass speaks for them all.
  if (result === "failed" && kinds.includes("test")) return false;
  if (kinds.includes(kind)) return true;

  const isRelated = kinds.includes("build") || kinds.includes("types");
  const hasCompiled = COMPILING_RUNNER.test(command) || /compile/i.test(quote);
  return result !== "failed" && (isRelated || hasCompiled);
}

/** The files that are no longer as a run saw them. */
function changedAfter(changes: readonly RecordedCall[], { at, editedAfter = [] }: Moment): string[] {
  return [...new Set([...editedAfter, ...changedSince(changes, at)])];
}

/**
 * The files that differ from what they were at a time. One that was put back does not, and neither does a scratch
 * file that the session made and has since removed.
 */
export function changedSince(changes: readonly RecordedCall[], time: number): string[] {
  const files = new Map<string, { first: string; atTime: string | undefined; now: string }>();

  for (const call of changes) {
    for (const { path, before, after } of call.files) {
      const known = files.get(path);
      const atTime = known?.atTime ?? (call.at > time ? before : undefined);
      files.set(path, { first: known?.first ?? before, atTime, now: after });
    }
  }

  const changed = [...files].filter(([, { first, atTime, now }]) => {
    const isScratch = first === ABSENT && now === ABSENT;
    return atTime !== undefined && (atTime !== now || now === UNKNOWN) && !isScratch;
  });
  return changed.map(([path]) => path);
}
