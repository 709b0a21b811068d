import type { Workspace } from "@idumb/core";
import { describeWeakenings, findWeakenings, type OutlineChange, type Weakening } from "@idumb/enforcement";
import { topOf } from "../lineage.js";
import { type Runtime, recordWarning, stateOf } from "../runtime.js";
import { outlineOfKept, readFileNow } from "./files.js";
import { keyOf, type TestChange, testChangesOf } from "./record.js";

const MAX_WARNINGS = 20;

/** Records a warning for each file whose tests were weakened since a time, once, and gives those warnings. */
export async function weakenedInTurn(runtime: Runtime, session: string, since: number): Promise<string[]> {
  const top = await topOf(runtime, session);
  if ((stateOf(runtime, top).testsChangedAt ?? -1) < since) return [];

  const found = await weakenedSince(runtime.workspace, { [top]: since });
  const lines = describeWeakenings(found);
  const more = lines.length > MAX_WARNINGS ? [`Tests were weakened in ${lines.length} files in all.`] : [];
  const messages = [...lines.slice(0, MAX_WARNINGS), ...more];
  if (messages.length === 0) return [];

  const entries = await runtime.workspace.session(top).journal.read();
  const recorded = entries.filter(({ type, at }) => type === "warning" && Date.parse(at) >= since);
  for (const message of messages) {
    if (!recorded.some((entry) => entry.message === message))
      await recordWarning(runtime, top, "TESTS_WEAKENED", message);
  }
  return messages;
}

/** What the agents of some top-level sessions have weakened, each since a time, and what is still so on disk. */
export async function weakenedSince(workspace: Workspace, starts: Record<string, number>): Promise<Weakening[]> {
  const recorded: TestChange[][] = [];
  for (const [session, since] of Object.entries(starts)) {
    recorded.push((await testChangesOf(workspace, session).read()).filter(({ at }) => at >= since));
  }

  const histories = new Map<string, TestChange[]>();
  for (const change of recorded.flat().sort((a, b) => a.at - b.at)) {
    if (!histories.get(change.path)?.push(change)) histories.set(change.path, [change]);
  }

  const changes: OutlineChange[] = [];
  /** For a file that someone else edited too: what the agents' own calls did to it. */
  const causedIn = new Map<string, Set<string>>();

  for (const [path, history] of histories) {
    const now = await readFileNow(workspace.root, path);
    const first = history.find(({ outline }) => outline !== null);
    const after = outlineOfKept(now);
    if (!first || after === null) continue;
    changes.push({ path, before: first.outline ?? undefined, after });

    const hasGap = history.some((change, index) => change.after !== (history[index + 1]?.before ?? now.fingerprint));
    if (hasGap) causedIn.set(path, new Set(history.flatMap(({ caused }) => caused)));
  }

  return findWeakenings(changes).filter((weakening) => causedIn.get(weakening.path)?.has(keyOf(weakening)) ?? true);
}
