import { statSync } from "node:fs";
import { join } from "node:path";
import { type Outcome, Registry, receiptOf } from "@idumb/delegation";
import type { Runtime } from "../runtime.js";
import { filesOf, type Run } from "./run.js";

/** What iDumb saw the child and its descendants do, to go under its result. It is empty if they only read. */
export async function receiptFor(runtime: Runtime, run: Run, outcome: Outcome): Promise<string> {
  const certain = new Set(run.changed);
  const files = new Map(filesOf(run).map((path) => [path, certain.has(path)]));
  const untouched = await claimedButUntouched(runtime, run, outcome);

  return receiptOf({ files, check: run.lastCheck }, outcome.status, untouched);
}

async function claimedButUntouched({ workspace }: Runtime, run: Run, { value }: Outcome): Promise<string[]> {
  const claimed = (value?.artifacts ?? []).map(({ path }) => path);
  if (claimed.length === 0) return [];

  // A resumed child may report what it wrote in an earlier run.
  const records = await new Registry(workspace, run.top).list().catch(() => []);
  const earlier = records.filter(({ childSession }) => childSession === run.record.childSession);
  const changed = [...filesOf(run), ...earlier.flatMap(({ files = [] }) => files)];
  const isChanged = (path: string): boolean => changed.some((file) => `${file}/`.startsWith(`${path}/`));

  // Git does not show ignored files, so a claimed one also passes by its time.
  const isFresh = (path: string): boolean => {
    const stats = statSync(join(workspace.root, path), { throwIfNoEntry: false });
    return stats !== undefined && stats.ctimeMs >= Date.parse(run.record.createdAt);
  };

  return claimed.filter((path) => !isChanged(path) && !isFresh(path));
}
