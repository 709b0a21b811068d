import { type Delegation, type RecordedCheck, SessionChanges, SessionChecks, type Workspace } from "@idumb/core";
import { delegationsOf, type Entry, journalOf, subagentsIn } from "../actions/log/sessions.js";

const WORST_FIRST = ["failed", "unknown", "passed"];

export type RecordedCall = Awaited<ReturnType<SessionChanges["read"]>>[number];

/** What iDumb saw a session and its subagents do. Each list is oldest first. */
export interface WorkRecord {
  calls: RecordedCall[];
  /** One for each command that was run. */
  checks: RecordedCheck[];
  delegations: Delegation[];
  entries: Entry[];
}

export async function readWorkRecord(workspace: Workspace, topSession: string): Promise<WorkRecord> {
  const delegations = await delegationsOf(workspace, topSession);

  return {
    calls: await new SessionChanges(workspace.storage, topSession).read(),
    checks: onePerCommand(await new SessionChecks(workspace.storage, topSession).read()),
    delegations,
    entries: await journalOf(workspace, [topSession, ...subagentsIn(delegations)]),
  };
}

/** A command that runs several checks is recorded once for each. The user is shown its worst result. */
function onePerCommand(checks: readonly RecordedCheck[]): RecordedCheck[] {
  const byRun = new Map<string, RecordedCheck>();

  for (const check of checks) {
    const run = JSON.stringify([check.session, check.startedAt, check.at, check.command]);
    const earlier = byRun.get(run);
    byRun.set(run, earlier ? worseOf(earlier, check) : check);
  }
  return [...byRun.values()];
}

function worseOf(a: RecordedCheck, b: RecordedCheck): RecordedCheck {
  if (a.result !== b.result) return WORST_FIRST.indexOf(a.result) < WORST_FIRST.indexOf(b.result) ? a : b;
  if (a.isNarrow !== b.isNarrow) return a.isNarrow ? b : a;

  return { ...a, kinds: [...new Set([...a.kinds, ...b.kinds])], summary: a.summary ?? b.summary };
}
