import { isAbsolute } from "node:path";
import { type FileChange, isSourceFile, type RecordedChange, SessionChanges } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import { ledgerOf } from "../actions/jobs.js";
import { type Run, runOfChild } from "../delegation/run.js";
import { callersOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { protectedFinder } from "../rules/hidden-files.js";
import type { Runtime } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import type { EndedCheck } from "./checks.js";
import { changesOfNamed, fingerprintsOf, pathsNamedBy, reachesIntoFolders } from "./named-files.js";
import { reachOf } from "./reach.js";
import type { ToolResult } from "./tool-call.js";

/**
 * Starts finding out which files a call changes. The tracker costs a `git status`, so a call that writes only the files
 * that it names goes without, unless a delegation runs, a rule is to be checked, or the command comes round again and
 * may be a loop. A caller's own work is tracked too, so that it is not put down to a child that runs beside it.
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

  const isRecorded = settings.safety.enabled || settings.turn.verify !== "off";
  const isBeyondNames = isRecorded && (!reach.isExact || reachesIntoFolders(call, root));
  const { ruleWatch } = open;
  const mayLoop = open.use.kind === "shell" && isRepeat;
  const needsTracker = isBeyondNames || runs.length > 0 || mayLoop || ruleWatch !== undefined;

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
  const findHidden = ruleWatch && protectedFinder(ruleWatch.rules, ruleWatch.place);
  await tracker.begin({ id, owner: session, ...reach, findHidden });

  for (const ledger of ownRuns.flatMap(({ job }) => ledgerOf(runtime.workspace, job) ?? [])) {
    const start = await tracker.startOf(id);
    if (start) await ledger.open(start);
  }
}

/**
 * Gives the files that a tracked call changed, and credits them to the delegations that its session works for.
 * `sift` sees the changes first, and gives those that stand.
 */
export function finishTracking(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  { exit, check }: { exit: ToolResult["exit"]; check: EndedCheck | undefined },
  sift: (changes: FileChange[]) => Promise<FileChange[]>,
): Promise<FileChange[]> {
  return inTurn(runtime.memory, effectsQueue(session), async () => {
    const changes = await sift(await runtime.memory.tracker.end(trackerId(session, open)));

    for (const run of await runsOver(runtime, session)) {
      creditChanges(run, changes);

      if (open.check && exit !== undefined) {
        const { result = "unknown", summary, editedAfter } = check ?? {};
        run.lastCheck = { command: open.check.command, exit, result, summary, isOutdated: editedAfter !== undefined };
      } else if (run.lastCheck && changes.some(({ path }) => isSourceFile(path))) run.lastCheck.isOutdated = true;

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

export function effectsQueue(session: string): string {
  return `effects ${session}`;
}
