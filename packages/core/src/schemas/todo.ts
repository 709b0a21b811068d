import * as z from "zod";
import { stamps } from "./record.js";

export const todoSchema = z.looseObject({
  /** `42` for an epic or a task, `"42.1"` for a subtask. */
  number: z.union([z.number().int(), z.string()]),
  level: z.enum(["epic", "task", "subtask"]),
  title: z.string(),
  /** In snake case, such as `not_started`. */
  status: z.string(),
  parent: z.number().int().optional(),
  dependencies: z.array(z.number().int()).default([]),
  file: z.string().optional(),
  line: z.number().int().optional(),
  agent: z.string().optional(),
  ...stamps,
});
export type Todo = z.infer<typeof todoSchema>;
