import * as z from "zod";
import { showStatus } from "../actions/status.js";
import type { Feature } from "../feature.js";
import { defineTool } from "../host/tool.js";
import type { Runtime } from "../runtime.js";

export function stateTool(runtime: Runtime): Feature {
  const tool = defineTool(runtime, {
    description: "Session status, with subagents' results.",
    args: { action: z.enum(["status"]) },
    run: async (_, host) => (await showStatus(await runtime.contextOf(host.sessionID, "tool"))).text,
  });
  return { name: "idumb_state", tools: { idumb_state: tool } };
}
