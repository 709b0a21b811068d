import * as z from "zod";
import type { Format } from "../index.js";

const schema = z.looseObject({ count: z.number(), notes: z.array(z.string()).optional() });

export type Counter = z.infer<typeof schema>;

export const COUNTER = ".idumb/brain/anchors.json";

export const counter: Format<Counter> = { version: 2, schema, empty: () => ({ count: 0 }) };

export function increment(current: Counter): Counter {
  return { ...current, count: current.count + 1 };
}
