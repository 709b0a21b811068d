import * as z from "zod";
import { saveCheckpoint } from "../actions/checkpoints.js";
import { scoreText } from "../actions/log.js";
import { showStatus } from "../actions/status.js";
import { validate } from "../actions/validate.js";
import type { Feature, ToolCall } from "../feature.js";
import { defineTool, required } from "../host/tool.js";
import type { ToolResult } from "../host/types.js";
import type { Runtime } from "../runtime.js";
import { recall } from "./correction/pruning.js";

export function stateTool(runtime: Runtime): Feature {
  const tool = defineTool(runtime, {
    description: "Session state; recall pruned output by id.",
    args: { action: z.enum(["status", "score", "validate", "recall", "checkpoint"]), id: z.string().optional() },
    async run({ action, id }, { sessionID }) {
      if (action === "recall") return recall(runtime, sessionID, required(id, "id"));
      const context = await runtime.contextOf(sessionID, "tool");
      if (action === "score") return scoreText(context);
      if (action === "checkpoint") return (await saveCheckpoint(context)).text;
      return (await (action === "status" ? showStatus(context) : validate(context, false))).text;
    },
  });

  /** The host cuts a long result, and a recalled one must be whole. */
  async function keepWhole({ args, session }: ToolCall, result: ToolResult): Promise<void> {
    if (args.action === "recall" && result.metadata?.truncated)
      result.output = await recall(runtime, session.id, String(args.id));
  }

  return {
    name: "idumb_state",
    tools: { idumb_state: tool },
    afterTool: (call, result) => (call.tool === "idumb_state" ? keepWhole(call, result) : undefined),
  };
}
