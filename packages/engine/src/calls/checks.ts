// The one answer to whether a call ran a check, and how that ended.

import { isSourceFile, type RecordedCheck, runGit, SessionChecks } from "@idumb/core";
import { type Call, type CheckOutcome, type CheckRun, findChecks, outcomesOf, shellPlaceOf } from "@idumb/enforcement";
import { placeOf } from "../guards/facts.js";
import { topOf } from "../lineage.js";
import { expansionOf } from "../rules/expansion.js";
import type { Runtime } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import type { ToolResult } from "./tool-call.js";

const MAX_COMMAND_CHARS = 2000;
const MAX_EDITED_FILES = 100;

/** The checks of a call that has ended. */
export interface EndedCheck {
  command: string;
  /** The worst of `outcomes`. */
  result: RecordedCheck["result"];
  summary?: string | undefined;
  outcomes: CheckOutcome[];
  editedAfter?: RecordedCheck["editedAfter"];
}

/** The tests, builds, type checks and lint runs that a call is about to start. */
export async function checkIn(
  { workspace, directory }: Runtime,
  use: OpenCall["use"],
  call: Call,
): Promise<CheckRun | undefined> {
  if (use.kind !== "shell") return undefined;

  const { workflow, errors } = workspace.settings;
  const configured = [
    ...(workflow.checkCommand ? [{ command: workflow.checkCommand, kind: "test" as const }] : []),
    ...(errors.command ? [{ command: errors.command, kind: "build" as const }] : []),
  ];

  const place = shellPlaceOf(use, placeOf(workspace.root, directory));
  return findChecks(call, { root: place.root, configured, expand: () => expansionOf(call, place) });
}

/** Undefined for a call that is no check, or that never ran. */
export async function endedCheckOf(
  root: string,
  { check, use }: OpenCall,
  { exit, text, isFailure }: ToolResult,
): Promise<EndedCheck | undefined> {
  if (!check || (isFailure && exit === undefined)) return undefined;

  const isBackground = use.kind === "shell" && use.background;
  const outcomes = outcomesOf(check, { text, exit: isBackground ? undefined : exit });
  const { result = "unknown", summary } = outcomes.at(-1) ?? {};

  return { command: check.command, result, summary, outcomes, editedAfter: await editedAfterOf(root, check) };
}

/** What came back from the stash is among the files that now differ from HEAD. */
async function editedAfterOf(root: string, { laterEdits }: CheckRun): Promise<string[] | undefined> {
  if (!laterEdits) return undefined;

  const listing = ["diff", "--name-only", "--relative", "-z", "HEAD"];
  const changed = laterEdits.popsStash ? await runGit(listing, { cwd: root, timeoutMs: 10_000 }) : undefined;
  const unstashed = changed?.code === 0 ? changed.stdout.split("\0").filter(Boolean) : [];

  const sources = [...new Set([...laterEdits.paths, ...unstashed])].filter(isSourceFile);
  return sources.length > 0 ? sources.slice(0, MAX_EDITED_FILES) : undefined;
}

/** Call it after the call's own changes are recorded, so that they do not count as later ones. */
export async function recordCheck(
  runtime: Runtime,
  session: string,
  startedAt: number,
  { command, outcomes, editedAfter }: Pick<EndedCheck, "command" | "outcomes" | "editedAfter">,
): Promise<void> {
  const { storage, secrets } = runtime.workspace;
  const record = new SessionChecks(storage, await topOf(runtime, session));

  const masked = secrets.maskRecord(command).slice(0, MAX_COMMAND_CHARS);
  const at = Date.now();
  for (const outcome of outcomes)
    await record.add({ startedAt, at, session, command: masked, editedAfter, ...outcome });
}
