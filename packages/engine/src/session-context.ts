import type { Context } from "./actions/context.js";
import { timelineOf } from "./checkpoints/timeline.js";
import type { Run } from "./delegation/run.js";
import { lineageOf } from "./lineage.js";
import type { Runtime } from "./runtime.js";
import { recordOwnCheck } from "./verify/own-checks.js";
import { weakenedTestsFor } from "./weakening/tasks.js";

/** What an action needs to know of a caller in this session. `ownRun` does not count as a claim on its task. */
export async function contextOf(
  runtime: Runtime,
  session: string,
  invokedVia: Context["invokedVia"],
  ownRun?: Run,
): Promise<Context> {
  const { workspace, board, styles, directory, host, memory } = runtime;
  const lineage = await lineageOf(runtime, session);
  const agents = await host.agents();

  const otherRuns = memory.runs.filter((run) => run !== ownRun);
  const claimedTasks = otherRuns.flatMap(({ request }) => (request?.kind === "step" ? [request.task] : []));

  return {
    workspace,
    board,
    styles,
    directory,
    invokedVia,
    lineage,
    claimedTasks,
    weakenedTests: weakenedTestsFor(runtime, lineage.at(-1) ?? session),
    onChecked: (result, startedAt) => recordOwnCheck(runtime, session, result, startedAt),
    hasAgent: (name) => agents.has(name),
    timeline: timelineOf(runtime, lineage.at(-1) ?? session, invokedVia === "tool"),
  };
}
