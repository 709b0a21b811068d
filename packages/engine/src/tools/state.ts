import * as z from "zod";
import { saveCheckpoint } from "../actions/checkpoints.js";
import { scoreText } from "../actions/log.js";
import { showStatus } from "../actions/status.js";
import { validate } from "../actions/validate.js";
import { defineTool, required, type Tool } from "./tool.js";

export const stateTool: Tool = defineTool({
  name: "idumb_state",
  description: "Session state; recall pruned output by id.",
  args: { action: z.enum(["status", "score", "validate", "recall", "checkpoint"]), id: z.string().optional() },

  async run({ action, id }, context) {
    if (action === "recall") return context.recall(required(id, "id"));
    if (action === "score") return scoreText(context);
    if (action === "checkpoint") return (await saveCheckpoint(context)).text;
    if (action === "status") return (await showStatus(context)).text;

    return (await validate(context, false)).text;
  },
});
