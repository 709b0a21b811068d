import type { FileChange, Refusal } from "@idumb/core";
import { reviewRules } from "../rules/review.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { noteTestChanges } from "../weakening/watch.js";
import type { EndedCheck } from "./checks.js";
import { effectsQueue, finishTracking } from "./effects.js";
import type { ToolResult } from "./tool-call.js";

export interface TrackedEnd {
  changes: FileChange[];
  /** Set when the call broke a rule. */
  refusal: Refusal | undefined;
}

/** Ends a tracked call. What is put back for breaking a rule does not count as changed. */
export async function endTrackedCall(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  { exit, isFailure, check }: Omit<ToolResult, "text"> & { check?: EndedCheck | undefined },
): Promise<TrackedEnd> {
  const hasRun = !isFailure || exit !== undefined;
  let refusal: Refusal | undefined;

  const changes = await finishTracking(runtime, session, open, { exit, check }, async (found) => {
    const review = await runtime.faults.attempt("rules", () => reviewRules(runtime, session, open, found, hasRun));
    refusal = review?.refusal;

    const restored = new Set(review?.restored);
    return found.filter(({ path }) => !restored.has(path));
  });

  const result = { exit, isFailure };
  await runtime.faults.attempt("weakened tests", () => noteTestChanges(runtime, session, open, result, changes));
  return { changes, refusal };
}

/** Closes the calls that a session left open when it was stopped, and waits until all its changes are credited. */
export async function abandonCalls(runtime: Runtime, session: string, startedBy: number): Promise<void> {
  const state = stateOf(runtime, session);
  const abandoned = state.openCalls.filter(({ startedAt }) => startedAt <= startedBy);
  state.openCalls = state.openCalls.filter((open) => !abandoned.includes(open));

  const tracked = abandoned.filter(({ isTracked }) => isTracked);
  await Promise.all(tracked.map((open) => endTrackedCall(runtime, session, open, { exit: null, isFailure: true })));
  await runtime.memory.queues.get(effectsQueue(session));
}
