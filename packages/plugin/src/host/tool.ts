import { describeIssue, IdumbError, Refusal } from "@idumb/core";
import * as z from "zod";
import { announce } from "../announce.js";
import type { Runtime } from "../runtime.js";
import type { ToolContext, ToolDefinition } from "./types.js";

export interface ToolSpec<Shape extends z.ZodRawShape> {
  /** Paid for on every request. */
  description: string;
  args: Shape;
  run(args: z.infer<z.ZodObject<Shape>>, context: ToolContext): Promise<string>;
}

/** A tool that checks its own arguments, since the host does not. */
export function defineTool<Shape extends z.ZodRawShape>(runtime: Runtime, spec: ToolSpec<Shape>): ToolDefinition {
  const schema = z.object(spec.args);
  let compact: object | undefined;
  return {
    get jsonSchema() {
      compact ??= { ...z.toJSONSchema(schema), $schema: undefined, additionalProperties: undefined };
      return compact;
    },
    description: spec.description,
    args: spec.args,
    async execute(given, context) {
      // Some models send null or "" for each argument that they do not use.
      const used = Object.entries(given ?? {}).filter(([, value]) => value !== null && value !== "");
      const parsed = schema.safeParse(Object.fromEntries(used));
      if (!parsed.success) throw new IdumbError("usage", `Invalid argument ${describeIssue(parsed.error)}`);
      try {
        return await spec.run(parsed.data, context);
      } catch (error) {
        if (error instanceof Refusal) await announce(runtime, error, context.sessionID, context.agent);
        throw error;
      }
    },
  };
}

/** For an argument that only some of a tool's actions need. */
export function required<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new IdumbError("usage", `This action needs "${name}", which is missing or empty.`);
  return value;
}
