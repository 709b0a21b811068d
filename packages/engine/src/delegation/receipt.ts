import { statSync } from "node:fs";
import { join } from "node:path";
import { type Delegation, excerpt, type Warning } from "@idumb/core";
import { type Outcome, Registry, receiptOf, warningsOf } from "@idumb/delegation";
import { journal, type Runtime } from "../runtime.js";
import { filesOf, type Run } from "./run.js";

export interface RunReceipt {
  /** It goes under the child's result, and is empty if the child only read. */
  text: string;
  warnings: Warning[];
}

/** What iDumb saw the child and its descendants do. */
export async function receiptFor(runtime: Runtime, run: Run, outcome: Outcome): Promise<RunReceipt> {
  const certain = new Set(run.changed);
  const files = new Map(filesOf(run).map((path) => [path, certain.has(path)]));
  const untouched = await claimedButUntouched(runtime, run, outcome);

  const work = { files, check: run.lastCheck };
  const warnings = warningsOf(work, outcome.status, untouched).map(({ code, message }) => ({
    code,
    message: runtime.workspace.secrets.maskRecord(message),
  }));
  return { text: receiptOf(work, outcome.status, untouched), warnings };
}

/** Shows a delegation's warnings in one toast, and records each for the turn's receipt and the report. */
export async function announceWarnings(
  runtime: Runtime,
  { session, target, warnings = [] }: Delegation,
): Promise<void> {
  if (warnings.length === 0) return;

  const lines = warnings.map(({ code, message }) => `${code}: ${target}: ${excerpt(message, 200)}`);
  runtime.host.notify(lines.join("\n"), "warning");

  for (const { code, message } of warnings) {
    await journal(runtime, session, { type: "warning", code, message: `${target}: ${message}` });
  }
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
