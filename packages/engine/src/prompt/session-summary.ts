import type { SessionSummary } from "@idumb/anchors";
import { anchorsInForce } from "../actions/anchors.js";
import { DEFAULT_STYLE } from "../actions/styles.js";
import { activeTask, titleOf } from "../actions/tasks/board.js";
import { runsMadeBy } from "../delegation/run.js";
import { agentOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";
import { contextOf } from "../session-context.js";
import { styleFor } from "../styles/choice.js";

/** Where a session stands, which a compaction should keep. */
export async function summaryOf(runtime: Runtime, session: string): Promise<SessionSummary> {
  const context = await contextOf(runtime, session, "tool");
  const style = await styleFor(runtime, session, await agentOf(runtime, session));
  const task = await activeTask(context).catch(() => undefined);
  const running = runsMadeBy(runtime.memory.runs, session);

  return {
    anchors: await anchorsInForce(context),
    style: style?.name ?? DEFAULT_STYLE,
    task: task && titleOf(task),
    delegations: running.map(({ record }) => `${record.target}: ${record.description} (${record.id})`),
  };
}
