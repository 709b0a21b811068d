import { excerpt, type Refusal } from "@idumb/core";
import type { Runtime } from "./runtime.js";

/** Tells the user and the journal of a refusal. The caller tells the model. */
export async function announce(runtime: Runtime, refusal: Refusal, session: string, agent?: string): Promise<void> {
  const { code, reason } = refusal;
  void runtime.client.toast(`${code}: ${excerpt(reason, 300)}`, "warning");
  await runtime.guard("the journal", () =>
    runtime.workspace.note(session, { type: "refusal", code, agent, message: reason }),
  );
}
