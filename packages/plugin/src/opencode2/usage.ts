import { type ReportedUsage, toUsage } from "../shared/usage.js";
import type { Adapter } from "./adapter.js";

/** The host keeps a total for each session. It has titles and compactions, but no subagents and no fork's origin. */
export function reportTotal({ engine }: Adapter, session: string, total: ReportedUsage): Promise<void> {
  return engine.budgets.modelUsed(session, session, toUsage(total));
}

/** For when the event would come too late: after the next request has left, or after `opencode run` has exited. */
export async function fetchTotal(adapter: Adapter, sessionID: string): Promise<void> {
  await adapter.engine.faults.attempt("usage", async () => {
    const info = await adapter.connection.context.session.get({ sessionID });
    await reportTotal(adapter, sessionID, info as ReportedUsage);
  });
}
