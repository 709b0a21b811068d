import { type Copy, CopyStore, excerpt, type Keep, messageOf, Refusal } from "@idumb/core";
import type { ToolCall } from "../calls/tool-call.js";
import { journal, type Runtime } from "../runtime.js";
import { someOf } from "../some-of.js";
import { commandOf, summaryOf } from "./copy-words.js";

/**
 * Keeps a copy before a call runs, and tells the user in one line how to restore it. What is too large is left out.
 * Never rejects: if the copy cannot be made, the refusal says why.
 */
export async function saveCopy(runtime: Runtime, call: ToolCall, keep: Keep): Promise<Refusal | undefined> {
  const { host, faults } = runtime;
  const store = new CopyStore(runtime.workspace);

  try {
    const { copy, skipped } = await store.save(keep, commandOf(call.use));
    const omission = skipped.length > 0 ? `Too large to save: ${someOf(skipped)}.` : undefined;

    if (copy) await announceCopy(runtime, call, copy, [`Saved ${summaryOf(copy)}.`, omission ?? []].flat().join(" "));
    else if (omission) host.notify(omission, "warning");
  } catch (error) {
    const reason = `No copy could be kept of what this would discard: ${excerpt(messageOf(error), 300)}.`;
    return new Refusal("DESTRUCTIVE_COMMAND", reason, "Leave it in place, and tell the user why.");
  }

  faults.inBackground("saved copies", () => store.tidy());
  return undefined;
}

/** Tells the user and the journal of a copy that is now listed. */
export async function announceCopy(
  runtime: Runtime,
  { session, agent }: Pick<ToolCall, "session" | "agent">,
  { id }: Copy,
  what: string,
  severity: "info" | "warning" = "info",
): Promise<void> {
  const message = `${what} To bring it back: /idumb:restore ${id}`;

  runtime.host.notify(message, severity);
  await journal(runtime, session, { type: "saved", id, agent, message });
}
