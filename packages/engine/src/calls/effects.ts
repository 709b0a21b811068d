import { isAbsolute } from "node:path";
import type { FileChange } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { recordJobChanges } from "../actions/jobs.js";
import { type Run, runOfChild } from "../delegation/run.js";
import { callersOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { type Runtime, stateOf } from "../runtime.js";
import { contextOf } from "../session-context.js";
import type { OpenCall } from "../session-state.js";
import type { ToolResult } from "./tool-call.js";

/**
 * Starts finding out which files a call changes. That costs a `git status`, so it is done only while a delegation
 * runs, and for a command that comes round again and may be a loop. A caller's own work is tracked too, so that it is
 * not put down to a child that runs beside it.
 */
export async function startTracking(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  { acts }: Call,
  isRepeat: boolean,
): Promise<void> {
  const writing = acts.filter(({ effect }) => effect !== "reads");
  const isShell = open.use.kind === "shell";
  const isNeeded = runtime.memory.runs.length > 0 || (isShell && isRepeat);
  if (writing.length === 0 || !isNeeded) return;

  for (const { workers } of await runsOver(runtime, session)) {
    if (!workers.includes(session)) workers.push(session);
  }

  const targets = writing.flatMap(({ writes }) => writes.map(({ real }) => real));
  open.isTracked = true;
  await runtime.memory.tracker.begin({
    id: trackerId(session, open),
    owner: session,
    paths: targets.filter((path) => !isAbsolute(path)),
    isExact: !isShell && writing.every(({ hasHiddenTargets }) => !hasHiddenTargets),
  });
}

/** Gives the files that a tracked call changed, and credits them to the delegations that its session works for. */
export function finishTracking(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  exit: ToolResult["exit"],
): Promise<FileChange[]> {
  return inTurn(runtime.memory, effectsQueue(session), async () => {
    const changes = await runtime.memory.tracker.end(trackerId(session, open));

    for (const run of await runsOver(runtime, session)) {
      creditChanges(run, changes);

      if (open.check && exit !== undefined) run.lastCheck = { ...open.check, exit, isOutdated: false };
      else if (run.lastCheck && changes.length > 0) run.lastCheck.isOutdated = true;

      if (run.job && changes.length > 0) {
        const context = await contextOf(runtime, run.record.session, "tool", run);
        await recordJobChanges(context, run.job, changes, session);
      }
    }
    return changes;
  });
}

/** Closes the calls that a session left open when it was stopped, and waits until all its changes are credited. */
export async function abandonCalls(runtime: Runtime, session: string, startedBy: number): Promise<void> {
  const state = stateOf(runtime, session);
  const abandoned = state.openCalls.filter(({ startedAt }) => startedAt <= startedBy);
  state.openCalls = state.openCalls.filter((open) => !abandoned.includes(open));

  const tracked = abandoned.filter(({ isTracked }) => isTracked);
  await Promise.all(tracked.map((open) => finishTracking(runtime, session, open, null)));
  await runtime.memory.queues.get(effectsQueue(session));
}

/** The delegations that a session works for: its own, and those of the agents above it. */
async function runsOver(runtime: Runtime, session: string): Promise<Run[]> {
  const callers = await callersOf(runtime, session);
  const sessions = [session, ...callers.map((caller) => caller.session)];

  return sessions.flatMap((id) => runOfChild(runtime.memory.runs, id) ?? []);
}

function creditChanges(run: Run, changes: readonly FileChange[]): void {
  const changed = new Set(run.changed);
  const uncertain = new Set(run.uncertain);
  for (const { path, isCertain } of changes) (isCertain ? changed : uncertain).add(path);

  run.changed = [...changed];
  run.uncertain = [...uncertain].filter((path) => !changed.has(path));
}

function trackerId(session: string, { id }: OpenCall): string {
  return `${session} ${id}`;
}

function effectsQueue(session: string): string {
  return `effects ${session}`;
}
