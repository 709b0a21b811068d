import { scrub } from "../actions/export/scrub.js";
import { parentOf } from "../lineage.js";
import { inTurn } from "../memory.js";
import { type Runtime, stateOf } from "../runtime.js";
import { weakenedInTurn } from "../weakening/findings.js";
import { composeReceipt } from "./compose.js";
import { readWorkRecord } from "./record.js";
import { receiptsOf } from "./store.js";
import { needsAttention, receiptLines } from "./wording.js";

const MAX_ITEMS = 100;

/**
 * Stores and shows what a top-level session has changed since its last receipt. A second call for the same turn finds
 * nothing new. The receipt is no message, so the model never reads it and undo has no step for it.
 */
export function giveReceipt(runtime: Runtime, session: string): Promise<void> {
  const { workspace, memory, toasts } = runtime;

  return inTurn(memory, `receipt ${session}`, async () => {
    const state = stateOf(runtime, session);
    const since = state.receiptFrom;
    if (since === undefined || (await parentOf(runtime, session))) return;

    await runtime.faults.attempt("weakened tests", () => weakenedInTurn(runtime, session, since));

    const until = Date.now();
    state.receiptFrom = until + 1;

    const composed = composeReceipt(await readWorkRecord(workspace, session), since, until);
    if (!composed) return;

    const receipt = scrub(workspace.secrets, composed, MAX_ITEMS);
    toasts.showWhenFree(receiptLines(receipt).join("\n"), needsAttention(receipt) ? "warning" : "info");
    await receiptsOf(workspace, session).append(receipt);
  });
}

/** Gives the receipts that are still owed. A host that a script started exits before it tells of the turn's end. */
export async function giveLastReceipts(runtime: Runtime): Promise<void> {
  for (const session of [...runtime.memory.unexported]) {
    await runtime.faults.attempt("the receipt", () => giveReceipt(runtime, session));
  }
}
