// The record of the required commands that have passed in a session and its subagents.

import { Journal, rulesOf, type Storage, treeStateOf } from "@idumb/core";
import { type ProvenRun, provenRuns, type RunRecord, shellPlaceOf } from "@idumb/enforcement";
import * as z from "zod";
import type { ToolResult } from "../calls/tool-call.js";
import type { Situation } from "../guards/guard.js";
import { lineageOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import type { OpenCall } from "../session-state.js";
import { expansionOf } from "./expansion.js";

/** `files` is the digest of the project's files as the command left them. */
const passSchema = z.object({ glob: z.string(), files: z.string() });

function journalOf(storage: Storage, topSession: string): Journal<z.infer<typeof passSchema>> {
  return new Journal(storage, `.idumb/sessions/${topSession}/passed.jsonl`, passSchema);
}

/** Makes a reader of the record for one call. It looks at the files only if a command has passed, and then once. */
export function runRecords(storage: Storage, topSession: string): (glob: string) => Promise<RunRecord> {
  let now: ReturnType<typeof treeStateOf> | undefined;

  return async (glob) => {
    const passes = (await journalOf(storage, topSession).read()).filter((pass) => pass.glob === glob);
    if (passes.length === 0) return "none";

    now ??= treeStateOf(storage.root);
    const { digest } = await now;
    return passes.some(({ files }) => files === digest) ? "fresh" : "outdated";
  };
}

/** The required commands that a call proves if it exits with 0. The guards have read its scripts already. */
export async function runsProvenBy(
  use: OpenCall["use"],
  { call, facts }: Partial<Pick<Situation, "call" | "facts">>,
): Promise<ProvenRun[]> {
  if (use.kind !== "shell" || use.background || !call || !facts) return [];

  const { rules, place } = facts;
  if (!rules.flatMap(rulesOf).some((rule) => rule.require?.length)) return [];

  return provenRuns(await expansionOf(call, shellPlaceOf(use, place)), rules, place);
}

/** A tool ended. Records the required commands that it proves. */
export async function notePassedRuns(
  runtime: Runtime,
  session: string,
  open: OpenCall,
  result: ToolResult,
): Promise<void> {
  const { use, startedAt, isOvertaken, proves = [] } = open;
  const { root, storage } = runtime.workspace;

  const hasEdited = use.kind === "write" && !result.isFailure;
  const hasPassed = proves.length > 0 && result.exit === 0 && !isOvertaken;
  if (!hasEdited && !hasPassed) return;

  const lineage = await lineageOf(runtime, session);
  if (use.kind !== "shell") {
    // An edit during a command's run would otherwise pass for that command's own output.
    const running = lineage.flatMap((id) => stateOf(runtime, id).openCalls);
    for (const other of running)
      if (other.use.kind === "shell" && other.startedAt < startedAt) other.isOvertaken = true;
    return;
  }

  const { digest, changedAt } = await treeStateOf(root);
  for (const { glob, isFollowedByWork } of proves) {
    if (isFollowedByWork && changedAt >= startedAt) continue;
    await journalOf(storage, lineage.at(-1) ?? session).append({ glob, files: digest });
  }
}
