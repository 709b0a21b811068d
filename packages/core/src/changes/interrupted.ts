import { posix } from "node:path";
import * as z from "zod";
import { BRIEF_CALL_MS, type FileChange } from "./attribution.js";
import { fingerprintOf, UNKNOWN } from "./fingerprint.js";
import { statsOf } from "./paths.js";
import { Scanner, uncommittedIn } from "./snapshot.js";

/** File times come from a coarser clock than `Date.now`, and may lag behind it. */
const CLOCK_LAG_MS = 10;

export const callStartSchema = z.looseObject({
  id: z.string(),
  startedAt: z.number(),
  isExact: z.boolean(),
  named: z.array(z.looseObject({ path: z.string(), before: z.string(), wasDirty: z.boolean() })),
});
export type CallStart = z.infer<typeof callStartSchema>;

/**
 * What may have changed in a call whose end nobody saw. The user has had time to edit since, so a change is the
 * agent's only if the call named the file and it was last written as the call began. Rejects if git fails.
 */
export async function changesSince(root: string, { startedAt, isExact, named }: CallStart): Promise<FileChange[]> {
  const scope = isExact ? named.map(({ path }) => path) : undefined;
  const inventory = await new Scanner(root).inventory(scope);
  const namedByPath = new Map(named.map((file) => [file.path, file]));

  const changes: FileChange[] = [];
  for (const path of new Set([...namedByPath.keys(), ...uncommittedIn(inventory, scope)])) {
    const delayMs = changeTimeOf(root, path) - startedAt;
    if (delayMs < -CLOCK_LAG_MS) continue;

    const after = await fingerprintOf(root, path);
    const earlier = namedByPath.get(path);
    if (earlier?.before === after) continue;

    if (earlier && delayMs < BRIEF_CALL_MS) changes.push({ ...earlier, after, isCertain: true });
    else changes.push({ path, before: UNKNOWN, after, wasDirty: true, isCertain: false });
  }
  return changes;
}

/** A file that is gone has no time of its own, so that of the nearest folder stands for it. */
function changeTimeOf(root: string, path: string): number {
  const stats = statsOf(root, path);
  if (stats || path === ".") return stats?.ctimeMs ?? 0;

  return changeTimeOf(root, posix.dirname(path));
}
