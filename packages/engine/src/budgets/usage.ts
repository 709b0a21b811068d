import { SessionUsage, tokensIn, type Usage } from "@idumb/core";
import { topOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { SessionSpending, Spending } from "./state.js";

/** Writing and reading share it, so a total has all that was reported before it was asked for. */
const QUEUE = "usage";

/** Stores what the host reports. Of the reports with one id, the largest counts, in whatever order they come. */
export function recordUsage(runtime: Runtime, session: string, id: string, usage: Usage): Promise<void> {
  return inTurn(runtime.memory, QUEUE, async () => {
    const state = stateOf(runtime, session);
    const tokens = tokensIn(usage);

    const isEmpty = tokens === 0 && usage.cost === 0;
    const isRepeat = state.lastUsage?.id === id && state.lastUsage.tokens >= tokens;
    if (isEmpty || isRepeat) return;
    state.lastUsage = { id, tokens };

    // The copy comes first, so that a budget holds even while the disk is full.
    const top = await topOf(runtime, session);
    const { spending } = stateOf(runtime, top);
    if (spending) count(spending, id, usage);

    await new SessionUsage(runtime.workspace.storage, top).add({ id, at: Date.now(), session, ...usage });
  });
}

/** The disk is read once a turn. */
export function spendingOf(runtime: Runtime, top: string): Promise<Spending> {
  return inTurn(runtime.memory, QUEUE, async () => {
    const state = stateOf(runtime, top);
    if (state.spending) return state.spending;

    const spending: SessionSpending = { tokens: 0, cost: 0, reports: {} };
    for (const report of await new SessionUsage(runtime.workspace.storage, top).read()) {
      count(spending, report.id, report);
    }

    state.spending = spending;
    return spending;
  });
}

function count(spending: SessionSpending, id: string, usage: Usage): void {
  const earlier = spending.reports[id] ?? { tokens: 0, cost: 0 };
  const report = { tokens: tokensIn(usage), cost: usage.cost };
  if (report.tokens < earlier.tokens) return;

  spending.reports[id] = report;
  spending.tokens += report.tokens - earlier.tokens;
  spending.cost += report.cost - earlier.cost;
}
