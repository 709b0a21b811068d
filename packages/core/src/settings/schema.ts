import * as z from "zod";

export const ROLES = ["builder", "coordinator", "planner", "verifier", "reader", "reviewer"] as const;
export type Role = (typeof ROLES)[number];

const section = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape>> =>
  z.object(shape).prefault({} as z.input<z.ZodObject<Shape>>);

/** `.idumb/brain/config.json`. The descriptions go into the JSON Schema and the reference. */
export const settingsSchema = z.object({
  anchors: section({
    budgetChars: z.int().min(0).default(6000).describe("Room for anchors and the user's own words, in characters"),
  }),
  staleness: section({
    hours: z.number().positive().default(48).describe("Age at which an unconfirmed record is stale"),
  }),
});
export type Settings = z.infer<typeof settingsSchema>;

export function settingsJsonSchema(): object {
  return { title: "iDumb settings", ...z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }) };
}
