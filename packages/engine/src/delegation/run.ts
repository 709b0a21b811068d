import type { Delegation } from "@idumb/core";
import type { Clock, Failure, Outcome, Work } from "@idumb/delegation";
import type { JobRequest } from "../actions/context.js";
import type { Job } from "../actions/jobs.js";
import type { LifeSigns } from "../runaways/silence.js";
import type { CallRef } from "../session-state.js";

/** A delegation that this process is watching, as plain JSON. */
export interface Run extends LifeSigns {
  record: Delegation;
  /** The top-level session, which stores the record. */
  top: string;
  /** Set when one of the user's commands made it. `job` follows once the work has begun. */
  request: JobRequest | undefined;
  job?: Job;

  /** What the child gets with its first message. */
  brief?: string;
  isBriefed: boolean;
  /** The child is told its id and must answer in JSON. */
  needsReturn: boolean;
  repairsUsed: number;
  isBackground: boolean;
  /** A later delegation to the same child has taken its place. */
  isTakenOver?: boolean;

  /** The sessions whose work counts as the child's. */
  workers: string[];
  /** The files that they changed for certain, and those that other work may have changed. */
  changed: string[];
  uncertain: string[];
  lastCheck?: Work["check"];

  clock: Clock;
  tickedAt: number;
  /** iDumb itself is at work on the child's answer. */
  isUnderReview: boolean;

  /** Why iDumb or the user stopped it. */
  stopped?: Failure;
  /** What its latest answer came to, once that has been reviewed. */
  outcome?: Outcome | undefined;
}

export function runOfCall(runs: readonly Run[], { session, id }: CallRef): Run | undefined {
  return runs.findLast(({ record }) => record.session === session && record.callId === id);
}

export function runOfChild(runs: readonly Run[], child: string): Run | undefined {
  return runs.findLast(({ record }) => record.childSession === child);
}

export function runsMadeBy(runs: readonly Run[], session: string | undefined): Run[] {
  return runs.filter(({ record }) => record.session === session);
}

/** The run, then all that its child and their children started. */
export function withDescendants(runs: readonly Run[], run: Run): Run[] {
  const found = new Set([run]);

  // A set's iterator also visits what is added on the way.
  for (const { record } of found) {
    for (const below of runsMadeBy(runs, record.childSession)) found.add(below);
  }
  return [...found];
}

export function filesOf({ changed, uncertain }: Run): string[] {
  return [...new Set([...changed, ...uncertain])];
}
