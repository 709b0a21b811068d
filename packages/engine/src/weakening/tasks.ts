// Tells the workflow what was weakened during a task's work, unless the user has agreed to it.

import { digest, excerpt } from "@idumb/core";
import { describeWeakenings } from "@idumb/enforcement";
import { TaskLedger, type WorkflowContext } from "@idumb/workflow";
import { isWaived } from "../level.js";
import { PermitBook } from "../permits/book.js";
import { type Runtime, stateOf } from "../runtime.js";
import { weakenedSince } from "./findings.js";
import { noteWorkOn } from "./task-start.js";

export function weakenedTestsFor(runtime: Runtime, top: string): WorkflowContext["weakenedTests"] {
  const { workspace } = runtime;

  return async (task, isStep) => {
    // A step began with the user's command. Any other agent may have weakened a test before it took the task up.
    const { review } = stateOf(runtime, top);
    if (!isStep && review) await noteWorkOn(workspace, task, top, review.since);

    const { workedSince = {} } = await new TaskLedger(workspace, task).notes();
    const found = await weakenedSince(workspace, workedSince);
    if (found.length === 0) return [];

    const lines = describeWeakenings(found);
    const label = excerpt(`complete task ${task} despite ${lines.join("; ")}`, 200);
    if (await isWaived(workspace, { code: "TESTS_WEAKENED", reason: label }, top)) return [];

    // The user agrees to what they were shown, so whatever is weakened later is refused anew.
    const key = digest(JSON.stringify([task, found]), 32);
    const book = new PermitBook(workspace);

    // The permit holds in any session, since each `idumb run` has a new one.
    const permit = (await book.list()).find((each) => each.key === key);
    if (permit?.scope === "once") await book.remove(permit.id);
    if (permit) return [];

    await book.noteStopped({ key, label, session: top, codes: ["TESTS_WEAKENED"] });
    return lines;
  };
}
