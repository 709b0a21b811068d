import { messageOf, type Refusal, type Workspace } from "@idumb/core";

/** At the `observe` level, journals what would have been refused and says that the work may go on. */
export async function isWaived(
  workspace: Workspace,
  { code, reason }: Pick<Refusal, "code" | "reason">,
  session: string | undefined,
  agent?: string,
): Promise<boolean> {
  if (workspace.settings.governance.level !== "observe") return false;
  // A journal that cannot be written must not turn into a refusal.
  await workspace
    .note(session, { type: "observed", code, agent, message: reason })
    .catch((error: unknown) => workspace.onProblem(messageOf(error)));
  return true;
}
