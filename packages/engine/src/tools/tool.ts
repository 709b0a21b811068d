import { describeIssue, IdumbError, type Workspace } from "@idumb/core";
import type { Actor } from "@idumb/enforcement";
import * as z from "zod";
import type { Context } from "../actions/context.js";

/** The caller of one of iDumb's tools. */
export interface ToolContext extends Context {
  agent: string;
  /** The agents in the caller's chain whose roles limit it. */
  limiters(): Promise<Actor[]>;
  /** Asks the user about a pin for the whole project, and rejects if they decline. */
  confirm(text: string): Promise<void>;
  /** The whole of a tool's output that was pruned from the conversation. */
  recall(id: string): Promise<string>;
}

/** A tool that iDumb offers to the model. */
export interface Tool {
  name: string;
  /** It is sent with every request, so it is kept short. */
  description: string;
  args: z.ZodRawShape;
  /** The same arguments as a JSON schema, without the keys that would only lengthen each request. */
  jsonSchema: object;
  isForSubagents: boolean;
  /** False in a project where the tool could do nothing, so that it need not be offered. */
  isUseful(workspace: Workspace): boolean;
  /** Checks `input` itself. Throws an IdumbError or a Refusal, whose message is meant for the model. */
  run(input: unknown, context: ToolContext): Promise<string>;
}

interface ToolSpec<Shape extends z.ZodRawShape>
  extends Pick<Tool, "name" | "description">,
    Partial<Pick<Tool, "isForSubagents" | "isUseful">> {
  args: Shape;
  run(args: z.infer<z.ZodObject<Shape>>, context: ToolContext): Promise<string>;
}

/** Makes a tool that checks its own arguments, since a host may not. */
export function defineTool<Shape extends z.ZodRawShape>(spec: ToolSpec<Shape>): Tool {
  const { name, description, args, isForSubagents = true, isUseful = () => true } = spec;
  const schema = z.object(args);
  const { $schema: _dialect, additionalProperties: _closed, ...jsonSchema } = z.toJSONSchema(schema);

  async function run(input: unknown, context: ToolContext): Promise<string> {
    // Some models send null or "" for each argument that they do not use.
    const used = Object.entries(input ?? {}).filter(([, value]) => value !== null && value !== "");
    const parsed = schema.safeParse(Object.fromEntries(used));
    if (!parsed.success) throw new IdumbError("usage", `Invalid argument ${describeIssue(parsed.error)}`);

    return spec.run(parsed.data, context);
  }

  return { name, description, args, jsonSchema, isForSubagents, isUseful, run };
}

/** For an argument that only some of a tool's actions need. */
export function required<T>(value: T | undefined, name: string): T {
  if (value === undefined) throw new IdumbError("usage", `This action needs "${name}", which is missing or empty.`);

  return value;
}
