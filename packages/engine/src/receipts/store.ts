import { Journal, type Receipt, receiptSchema, type Workspace } from "@idumb/core";
import type { Context } from "../actions/context.js";
import { SESSIONS } from "../actions/log/sessions.js";

/** The sidebar reads the file often, so it is kept small. This holds some hundreds of turns. */
const MAX_BYTES = 128 * 1024;

export function receiptsOf({ storage }: Workspace, topSession: string): Journal<Receipt> {
  return new Journal(storage, `${SESSIONS}/${topSession}/receipts.jsonl`, receiptSchema, { maxBytes: MAX_BYTES });
}

/** The receipt of the last turn that changed files, in the caller's tree of sessions. */
export async function lastReceiptInView({ workspace, lineage }: Context): Promise<Receipt | undefined> {
  const top = lineage.at(-1);
  if (!top) return undefined;

  const receipts = await receiptsOf(workspace, top).read();
  return receipts.at(-1);
}
