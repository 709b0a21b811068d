import type { FileChange } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { ledgerOf } from "../actions/jobs.js";
import { type Run, runOfChild } from "../delegation/run.js";
import { callersOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { reachOf } from "./reach.js";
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
  const { tracker, runs } = runtime.memory;
  const isShell = open.use.kind === "shell";
  const isNeeded = runs.length > 0 || (isShell && isRepeat);
  if (!isNeeded || acts.every(({ effect }) => effect === "reads")) return;

  const ownRuns = await runsOver(runtime, session);
  for (const { workers } of ownRuns) {
    if (!workers.includes(session)) workers.push(session);
  }

  const id = trackerId(session, open);
  open.isTracked = true;
  await tracker.begin({ id, owner: session, ...reachOf(acts, runtime.workspace.root) });

  for (const ledger of ownRuns.flatMap(({ job }) => ledgerOf(runtime.workspace, job) ?? [])) {
    const start = await tracker.startOf(id);
    if (start) await ledger.open(start);
  }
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

      await ledgerOf(runtime.workspace, run.job)?.record(changes, session, trackerId(session, open));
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

/** A receipt only tells one agent's work from another's. What may be committed is for the ledger to say. */
function creditChanges(run: Run, changes: readonly FileChange[]): void {
  const changed = new Set(run.changed);
  const uncertain = new Set(run.uncertain);
  for (const { path, isContested } of changes) (isContested ? uncertain : changed).add(path);

  run.changed = [...changed];
  run.uncertain = [...uncertain].filter((path) => !changed.has(path));
}

function trackerId(session: string, { id }: OpenCall): string {
  return `${session} ${id}`;
}

function effectsQueue(session: string): string {
  return `effects ${session}`;
}
