import { isAbsolute } from "node:path";
import { type FileChange, type RecordedChange, SessionChanges } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { ledgerOf } from "../actions/jobs.js";
import { type Run, runOfChild } from "../delegation/run.js";
import { callersOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { changesOfNamed, fingerprintsOf, pathsNamedBy, reachesIntoFolders } from "./named-files.js";
import { reachOf } from "./reach.js";
import type { ToolResult } from "./tool-call.js";

/**
 * Starts finding out which files a call changes. The tracker costs a `git status`, so a call that writes only the files
 * that it names goes without, unless a delegation runs or the command comes round again and may be a loop. A caller's
 * own work is tracked too, so that it is not put down to a child that runs beside it.
 */
export async function startTracking(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  call: Call,
  isRepeat: boolean,
): Promise<void> {
  if (call.acts.every(({ effect }) => effect === "reads")) return;

  const { tracker, runs } = runtime.memory;
  const { root, settings } = runtime.workspace;
  const reach = reachOf(call.acts, root);

  const isRecorded = settings.safety.enabled;
  const isBeyondNames = isRecorded && (!reach.isExact || reachesIntoFolders(call, root));
  const needsTracker = isBeyondNames || runs.length > 0 || (open.use.kind === "shell" && isRepeat);

  if (isRecorded) {
    // The tracker sees nothing outside the project.
    const paths = pathsNamedBy(call).filter((path) => !needsTracker || isAbsolute(path));
    open.namedFiles = await fingerprintsOf(root, paths);
  }
  if (!needsTracker) return;

  const ownRuns = await runsOver(runtime, session);
  for (const { workers } of ownRuns) {
    if (!workers.includes(session)) workers.push(session);
  }

  const id = trackerId(session, open);
  open.isTracked = true;
  await tracker.begin({ id, owner: session, ...reach });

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

    if (open.namedFiles) await record(runtime, session, changes);
    return changes;
  });
}

/** Records what became of the named files that the tracker did not follow. */
export async function finishNamedFiles(
  runtime: Runtime,
  session: string,
  { namedFiles = [], use }: OpenCall,
  { isFailure, exit }: ToolResult,
): Promise<void> {
  // A call that never ran changed nothing, though the user may have while it waited for their answer.
  if (isFailure && exit === undefined) return;

  await record(runtime, session, await changesOfNamed(runtime.workspace.root, namedFiles, use));
}

async function record(runtime: Runtime, session: string, changes: readonly RecordedChange[]): Promise<void> {
  if (changes.length === 0) return;

  const top = (await callersOf(runtime, session)).at(-1)?.session ?? session;
  await new SessionChanges(runtime.workspace.storage, top).add(session, changes);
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

export function trackerId(session: string, { id }: OpenCall): string {
  return `${session} ${id}`;
}

function effectsQueue(session: string): string {
  return `effects ${session}`;
}
