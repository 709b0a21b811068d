import { AnchorBook, planPin } from "@idumb/anchors";
import { excerpt, PRIORITIES } from "@idumb/core";
import * as z from "zod";
import { confirmAnchor, listAnchors, pinAnchor, removeAnchor } from "../actions/anchors.js";
import type { Feature } from "../feature.js";
import { alwaysAsk } from "../host/permissions.js";
import { defineTool, required } from "../host/tool.js";
import type { Runtime } from "../runtime.js";

const PERMISSION = "idumb_anchor_project";

export function anchorTool(runtime: Runtime): Feature {
  const tool = defineTool(runtime, {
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
    async run({ action, id, text = "", ...options }, host) {
      const context = await runtime.contextOf(host.sessionID, "tool");
      if (action === "list") return (await listAnchors(context)).text;
      if (action === "remove") return (await removeAnchor(context, required(id, "id"))).text;
      if (action === "confirm") return (await confirmAnchor(context, required(id, "id"))).text;
      const request = { ...options, text };
      if (request.scope === "project") {
        // The user is not asked about a pin that would be refused, or would change nothing.
        const shelves = await new AnchorBook(context.workspace, context.lineage).shelves();
        const { change, anchor } = planPin(shelves, { ...request, author: "agent" }, new Date());
        const patterns = [excerpt([anchor.content, anchor.reason].filter(Boolean).join(" "), 2400)];
        if (change !== "kept") await host.ask({ permission: PERMISSION, patterns, always: [], metadata: request });
      }
      return (await pinAnchor(context, request)).text;
    },
  });
  return { name: "idumb_anchor", tools: { idumb_anchor: tool }, configure: (config) => alwaysAsk(config, PERMISSION) };
}
