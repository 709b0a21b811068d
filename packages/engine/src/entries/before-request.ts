import type { Addition, FrozenBlock } from "@idumb/core";
import { admitRequest } from "../budgets/enforce.js";
import { closeOrphans } from "../delegation/recovery.js";
import { topOf } from "../lineage.js";
import { prune } from "../prompt/pruning.js";
import type { Request, RequestChanges } from "../prompt/request.js";
import { blockFor } from "../prompt/system-block.js";
import { wordsFor } from "../prompt/user-words.js";
import { type Runtime, stateOf } from "../runtime.js";
import { styleOfRequest } from "../styles/choice.js";

/** A request is leaving. Whatever it gains, every later request of the session gains in the same place. */
export async function beforeRequest(runtime: Runtime, request: Request): Promise<RequestChanges> {
  const { faults, memory } = runtime;
  const { session, agent } = request;
  const state = stateOf(runtime, session);

  state.agent = agent;
  await faults.attempt("budgets", () => admitRequest(runtime, session));
  await faults.attempt("the export", async () => memory.unexported.add(await topOf(runtime, session)));

  const style = await faults.attempt("styles", () => styleOfRequest(runtime, request));
  const dropsBase = await faults.attempt("styles", async () => {
    if (style?.keepCodingInstructions !== false) return false;
    // An agent's own prompt stands where the base prompt would, and is never dropped.
    return (await runtime.host.agents()).profileOf(agent).prompt === undefined;
  });

  const block = (await faults.attempt("anchors", () => blockFor(runtime, request, style))) ?? state.block;
  const besideSummary = await additionsToSummary(runtime, request, block);
  const pruned = await faults.attempt("pruning", () => prune(runtime, request));

  return {
    system: block?.text ?? "",
    replacesBasePrompt: dropsBase ? style?.name : undefined,
    replacements: pruned?.replacements ?? new Map(),
    additions: [...besideSummary, ...(block?.changes ?? []), ...(pruned?.additions ?? [])],
  };
}

/** Closes what an earlier process left open. For a host that can resume a turn with no message to start it. */
export async function recoverOnce(runtime: Runtime, session: string): Promise<void> {
  if (stateOf(runtime, session).isRecovered) return;

  await runtime.faults.attempt("delegation", () => closeOrphans(runtime, session));
}

async function additionsToSummary(runtime: Runtime, request: Request, block?: FrozenBlock): Promise<Addition[]> {
  const { compaction } = request;
  if (!compaction) return [];

  const budget = block?.wordsBudget ?? runtime.workspace.settings.anchors.budgetChars;
  const words = await runtime.faults.attempt("the user's words", () => wordsFor(runtime, request, compaction, budget));

  return [block?.checkpoint, words].flatMap((text) => (text ? [{ after: compaction.message, text }] : []));
}
