import { excerpt, type Refusal } from "@idumb/core";
import { isWaived } from "./actions/observe.js";
import type { ToolCall } from "./feature.js";
import type { Runtime } from "./runtime.js";

/** Tells the user and the journal of a refusal. The caller tells the model. */
export async function announce(runtime: Runtime, refusal: Refusal, session: string, agent?: string): Promise<void> {
  const { code, reason } = refusal;
  void runtime.client.toast(`${code}: ${excerpt(reason, 300)}`, "warning");
  await runtime.note(session, { type: "refusal", code, agent, message: reason });
}

/** Stops a tool call by throwing `Stopped`. At the `observe` level it only records, and returns. */
export async function enforce(runtime: Runtime, refusal: Refusal, { session, agent }: ToolCall): Promise<void> {
  if (await isWaived(runtime.workspace, refusal, session.id, agent)) return;
  await announce(runtime, refusal, session.id, agent);
  throw new Stopped(refusal.message);
}

/** The one error that leaves a tool hook. The model gets its message as the call's result. */
export class Stopped extends Error {
  override readonly name: string = "Stopped";
}
