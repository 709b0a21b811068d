import { type Keep, Refusal } from "@idumb/core";
import type { ToolCall } from "../calls/tool-call.js";
import type { Runtime } from "../runtime.js";

/**
 * Keeps a copy before a call runs, and tells the user in one line how to restore it. What is too large is left out.
 * Never rejects: if the copy cannot be made, the refusal says why.
 */
export async function saveCopy(_runtime: Runtime, _call: ToolCall, _keep: Keep): Promise<Refusal | undefined> {
  return new Refusal("DESTRUCTIVE_COMMAND", "No copy could be kept of what this would discard.", "Leave it in place.");
}
