import { IdumbError, Refusal } from "@idumb/core";
import { type Actor, limitersOf } from "@idumb/enforcement";
import { chainOf } from "../actors.js";
import { callersOf } from "../lineage.js";
import { recall } from "../prompt/pruning.js";
import { announce, type Runtime } from "../runtime.js";
import { contextOf } from "../session-context.js";
import type { Tool, ToolContext } from "../tools/tool.js";

/** Who calls one of iDumb's own tools. */
export interface ToolCaller extends Pick<ToolContext, "agent" | "signal" | "confirm"> {
  session: string;
}

/** Runs one of iDumb's tools. It rejects only with what `confirm` rejects with, or for a fault in iDumb. */
export async function runTool(
  runtime: Runtime,
  tool: Tool,
  input: unknown,
  { session, ...caller }: ToolCaller,
): Promise<{ text: string; isError: boolean }> {
  const { agent } = caller;

  try {
    const text = await tool.run(input, {
      ...(await contextOf(runtime, session, "tool")),
      ...caller,
      limiters: () => limitersFor(runtime, session, agent),
      recall: (id) => recall(runtime, session, id),
    });

    return { text, isError: false };
  } catch (error) {
    if (!(error instanceof IdumbError)) throw error;
    if (error instanceof Refusal) await announce(runtime, error, session, agent);

    return { text: error.message, isError: true };
  }
}

async function limitersFor(runtime: Runtime, session: string, agent: string): Promise<Actor[]> {
  const callers = await callersOf(runtime, session);
  return limitersOf(chainOf(agent, callers, await runtime.host.agents(), runtime.workspace.settings));
}
