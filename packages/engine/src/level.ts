import { messageOf, type Refusal, type Settings, type ToolUse, type Workspace } from "@idumb/core";
import { callLabel } from "./calls/label.js";

/** False at the `observe` level, where a refusal is only recorded. No other file tests for that level. */
export function isEnforcing(settings: Settings): boolean {
  return settings.governance.level !== "observe";
}

/** Whether the work may go on despite a refusal. If so, the journal gets what would have been refused. */
export async function isWaived(
  workspace: Workspace,
  refusal: Pick<Refusal, "code" | "reason">,
  session: string | undefined,
  agent?: string,
  use?: ToolUse,
): Promise<boolean> {
  if (isEnforcing(workspace.settings)) return false;

  const command = use && callLabel(workspace, use);
  const entry = { type: "observed", code: refusal.code, agent, command, message: refusal.reason };
  // A journal that cannot be written must not turn into a refusal.
  await workspace.note(session, entry).catch((error: unknown) => workspace.onProblem(messageOf(error)));
  return true;
}
