import { type CheckPlan, checkPlanSchema, filesOfPlan, planCheck, type Workspace } from "@idumb/core";
import { TaskLedger } from "../commit/index.js";

/** Notes the check that a step will be held to, whatever becomes of the settings and manifests meanwhile. */
export async function fixCheck(workspace: Workspace, number: number): Promise<CheckPlan> {
  const check = await currentCheck(workspace, number);

  await new TaskLedger(workspace, number).annotate({ check });
  return check;
}

/** The check that was noted when the task's latest step began. */
export async function fixedCheck(workspace: Workspace, number: number): Promise<CheckPlan | undefined> {
  const { check } = await new TaskLedger(workspace, number).notes();

  return checkPlanSchema.safeParse(check).data;
}

/**
 * The project's check as it is now, unless the task's own uncommitted work has changed a file that defines it. A second
 * attempt must not profit from what the first took away. The user accepts such a change by committing it.
 */
export async function currentCheck(workspace: Workspace, number: number): Promise<CheckPlan> {
  const { checkCommand } = workspace.settings.workflow;
  const fixed = await fixedCheck(workspace, number);

  if (fixed && fixed.command === checkCommand) {
    const { own, uncertain } = await new TaskLedger(workspace, number).survey();
    const changed = new Set([...own, ...uncertain]);
    if (filesOfPlan(fixed).some((file) => changed.has(file))) return fixed;
  }
  return planCheck(workspace.root, checkCommand);
}
