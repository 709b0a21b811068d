import { type Delegation, type RecordedCheck, SessionChanges, SessionChecks, type Workspace } from "@idumb/core";
import { delegationsOf, type Entry, journalOf, subagentsIn } from "../actions/log/sessions.js";

export type RecordedCall = Awaited<ReturnType<SessionChanges["read"]>>[number];

/** What iDumb saw a session and its subagents do. Each list is oldest first. */
export interface WorkRecord {
  calls: RecordedCall[];
  checks: RecordedCheck[];
  delegations: Delegation[];
  entries: Entry[];
}

export async function readWorkRecord(workspace: Workspace, topSession: string): Promise<WorkRecord> {
  const delegations = await delegationsOf(workspace, topSession);

  return {
    calls: await new SessionChanges(workspace.storage, topSession).read(),
    checks: await new SessionChecks(workspace.storage, topSession).read(),
    delegations,
    entries: await journalOf(workspace, [topSession, ...subagentsIn(delegations)]),
  };
}
