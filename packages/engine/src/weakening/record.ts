import { Journal, type Workspace } from "@idumb/core";
import type { Outline, Weakening } from "@idumb/enforcement";
import * as z from "zod";

const MAX_BYTES = 4 * 1024 * 1024;

const outlineSchema = z.looseObject({ tests: z.array(z.unknown()), helpers: z.array(z.unknown()) });

/** What one call did to one file that holds tests, or the settings of a check. */
const testChangeSchema = z.object({
  at: z.number(),
  path: z.string(),
  /** Fingerprints. */
  before: z.string(),
  after: z.string(),
  /** The file before the call. Absent if there was none, and null if it could not be read. */
  outline: z
    .custom<Outline>((value) => outlineSchema.safeParse(value).success)
    .nullable()
    .optional(),
  /** What this call weakened, taken alone. */
  caused: z.array(z.string()),
});
export type TestChange = z.infer<typeof testChangeSchema>;

export function testChangesOf({ storage }: Workspace, topSession: string): Journal<TestChange> {
  return new Journal(storage, `.idumb/sessions/${topSession}/tests.jsonl`, testChangeSchema, { maxBytes: MAX_BYTES });
}

export function keyOf({ kind, subject }: Weakening): string {
  return `${kind} ${subject}`;
}
