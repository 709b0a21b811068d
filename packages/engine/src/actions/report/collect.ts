import {
  type Delegation,
  type Receipt,
  type RecordedCheck,
  SessionUsage,
  sumUsage,
  tokensIn,
  type Usage,
  type Workspace,
} from "@idumb/core";
import { inTreeOrder } from "@idumb/delegation";
import { composeReceipt } from "../../receipts/compose.js";
import { type ChangedFile, netChanges, pathsChangedAfter } from "../../receipts/net-changes.js";
import { readWorkRecord, type WorkRecord } from "../../receipts/record.js";
import { receiptsOf } from "../../receipts/store.js";
import { scrub } from "../export/scrub.js";
import type { Entry } from "../log/sessions.js";

/** Journal entries that the user should know of, though nothing was refused. */
const WARNING_TYPES = ["warning", "escalation"];
const REFUSAL_TYPES = ["refusal", "observed"];

export interface Finding {
  at: string;
  code: string | undefined;
  agent: string | undefined;
  message: string;
}

/** What `--json` prints. Lists are oldest first, but for the files, and all text has its secrets masked. */
export interface Report {
  session: string;
  title: string | null;
  files: ChangedFile[];
  checks: (Omit<RecordedCheck, "startedAt" | "at" | "editedAfter"> & { at: string })[];
  /** The files that changed after the last check. */
  changedAfterCheck: string[];
  warnings: Finding[];
  /** At the `observe` level, the call ran all the same. */
  refusals: (Finding & { command: string | undefined; isObserved: boolean })[];
  copies: { at: string; id: string; message: string }[];
  delegations: ReportedDelegation[];
  /** One for each turn that changed files. */
  receipts: Receipt[];
  /** Both are null when no request is on record. The cost is in dollars. */
  tokens: (Omit<Usage, "cost"> & { total: number }) | null;
  cost: number | null;
}

type ReportedDelegation = Pick<
  Delegation,
  "id" | "caller" | "target" | "description" | "depth" | "status" | "code" | "summary" | "files" | "warnings"
>;

export async function collectReport(workspace: Workspace, session: string): Promise<Report> {
  const record = await readWorkRecord(workspace, session);
  const { calls, checks, delegations, entries } = record;
  const { title = null } = await workspace.session(session).record.read();

  const lastCheck = checks.at(-1);
  const ofTypes = (types: readonly string[]): Entry[] => entries.filter(({ type }) => types.includes(type));

  const work = {
    session,
    title,
    files: filesIn(record),
    checks: checks.map(({ startedAt, editedAfter, ...check }) => ({ ...check, at: new Date(check.at).toISOString() })),
    changedAfterCheck: lastCheck ? pathsChangedAfter(lastCheck, calls) : [],
    warnings: ofTypes(WARNING_TYPES).map(findingOf),
    refusals: ofTypes(REFUSAL_TYPES).map((entry) => ({
      ...findingOf(entry),
      command: entry.command,
      isObserved: entry.type === "observed",
    })),
    copies: ofTypes(["saved"]).map(({ at, id, message }) => ({ at, id: String(id), message })),
    delegations: inTreeOrder(delegations).map(reportedDelegation),
    receipts: await receiptsIn(workspace, session, record),
  };

  // Scrubbing would take a key named `tokens` for a secret's.
  return { ...scrub(workspace.secrets, work, Number.POSITIVE_INFINITY), ...(await usageOf(workspace, session)) };
}

/** Where the record of changes was off, or is gone, a delegation still names its own files. */
function filesIn({ calls, delegations }: WorkRecord): ChangedFile[] {
  const recorded = new Set(calls.flatMap(({ files }) => files.map(({ path }) => path)));
  const delegated = new Set(delegations.flatMap(({ files = [] }) => files));
  const others = [...delegated].filter((path) => !recorded.has(path)).sort();

  return [...netChanges(calls), ...others.map((path): ChangedFile => ({ path, change: "changed", isCertain: false }))];
}

function findingOf({ at, code, agent, message }: Entry): Finding {
  return { at, code, agent, message };
}

function reportedDelegation(delegation: Delegation): ReportedDelegation {
  const { id, caller, target, description, depth, status, code, summary, files = [], warnings = [] } = delegation;

  return { id, caller, target, description, depth, status, code, summary, files, warnings };
}

/** The stored receipts, and one for what followed them: a turn that still runs, or whose host was killed. */
async function receiptsIn(workspace: Workspace, session: string, record: WorkRecord): Promise<Receipt[]> {
  const stored = await receiptsOf(workspace, session).read();
  const last = stored.at(-1);

  const since = last ? Date.parse(last.at) + 1 : 0;
  const lastTimes = [record.calls.at(-1)?.at, record.checks.at(-1)?.at, Date.parse(record.entries.at(-1)?.at ?? "")];
  const open = composeReceipt(record, since, Math.max(...lastTimes.map((at) => at || 0)));

  return open ? [...stored, open] : stored;
}

async function usageOf({ storage }: Workspace, session: string): Promise<Pick<Report, "tokens" | "cost">> {
  const requests = await new SessionUsage(storage, session).read();
  if (requests.length === 0) return { tokens: null, cost: null };

  const usage = sumUsage(requests);
  const { cost, ...byKind } = usage;
  return { tokens: { total: tokensIn(usage), ...byKind }, cost };
}
