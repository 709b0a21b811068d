import { type ReportedUsage, toUsage } from "../shared/usage.js";
import type { Adapter } from "./adapter.js";
import type { Part } from "./types.js";

/** Each request but a title's leaves a `step-finish` part. A message's own count is only that of its last request. */
export function noticeUsage({ engine, connection }: Adapter, part: Part): void {
  if (part.type !== "step-finish") return;

  // A fork starts with copies of its origin's parts, before it has made any request.
  const { agent, compaction } = connection.sessions.get(part.sessionID);
  if (agent === undefined && compaction === "none") return;

  void engine.budgets.modelUsed(part.sessionID, part.id, toUsage(part as ReportedUsage));
}
