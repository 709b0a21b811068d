import { AnchorBook, type PinRequest, planPin } from "@idumb/anchors";
import { excerpt, PRIORITIES } from "@idumb/core";
import * as z from "zod";
import { confirmAnchor, listAnchors, pinAnchor, removeAnchor } from "../actions/anchors.js";
import { defineTool, required, type Tool, type ToolContext } from "./tool.js";

const MAX_QUESTION_CHARS = 2400;

export const anchorTool: Tool = defineTool({
  name: "idumb_anchor",
  description: "Pin a note that survives compaction.",
  args: {
    action: z.enum(["add", "list", "remove", "confirm"]),
    text: z.string().optional(),
    id: z.string().optional(),
    type: z.enum(["rule", "decision", "context", "checkpoint", "focus"]).optional(),
    priority: z.enum(PRIORITIES).optional(),
    scope: z.enum(["session", "project"]).optional(),
    topic: z.string().optional(),
    reason: z.string().optional(),
  },

  async run({ action, id, text = "", ...options }, context) {
    if (action === "list") return (await listAnchors(context)).text;
    if (action === "remove") return (await removeAnchor(context, required(id, "id"))).text;
    if (action === "confirm") return (await confirmAnchor(context, required(id, "id"))).text;

    const request = { ...options, text };
    if (request.scope === "project") await askUser(context, request);

    return (await pinAnchor(context, request)).text;
  },
});

/** The pin is planned first, so that the user is not asked about one that would be refused or would change nothing. */
async function askUser(context: ToolContext, request: Omit<PinRequest, "author">): Promise<void> {
  const anchors = await new AnchorBook(context.workspace, context.lineage).byScope();
  const { change, anchor } = planPin(anchors, { ...request, author: "agent" }, new Date());
  if (change === "kept") return;

  const text = [anchor.content, anchor.reason].filter(Boolean).join(" ");
  await context.confirm(excerpt(text, MAX_QUESTION_CHARS));
}
