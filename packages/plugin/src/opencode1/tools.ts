import { type Engine, TOOLS, type Tool } from "@idumb/engine";
import type { ToolContext, ToolDefinition } from "./types.js";

export const PIN_PERMISSION = "idumb_anchor_project";

/** iDumb's own tools, by name. */
export function toolDefinitions(engine: Engine): Record<string, ToolDefinition> {
  return Object.fromEntries(TOOLS.map((tool) => [tool.name, definitionOf(engine, tool)]));
}

function definitionOf(engine: Engine, tool: Tool): ToolDefinition {
  return {
    description: tool.description,
    args: tool.args,
    jsonSchema: tool.jsonSchema,

    async execute(input, context) {
      const { sessionID: session, agent, abort: signal } = context;
      const confirm = (text: string): Promise<void> => askToPin(context, text);

      const { text, isError } = await engine.runTool(tool, input, { session, agent, signal, confirm });
      if (isError) throw new Error(text);
      return text;
    },
  };
}

function askToPin(context: ToolContext, text: string): Promise<void> {
  return context.ask({ permission: PIN_PERMISSION, patterns: [text], always: [], metadata: { text } });
}
