import type { Refusal, ToolUse } from "@idumb/core";
import type { Call } from "@idumb/enforcement";
import type { Runtime } from "../runtime.js";
import { pathsInCall } from "./mentions.js";
import { type RealValues, unmaskCall } from "./write-back.js";

/**
 * Learns of the secret files that a call names, before the call can change or remove them. Gives the values for the
 * masks in its arguments. A refusal from here holds at every level, since masking does too.
 */
export async function prepareSecrets(
  { workspace: { secrets }, directory }: Runtime,
  use: ToolUse,
  call: Call | undefined,
): Promise<RealValues | Refusal | undefined> {
  if (secrets.isEnabled) {
    secrets.mention(pathsInCall(use, call, directory));
    if (call?.acts.some(({ effect }) => effect !== "reads")) secrets.look("near");
  }

  return unmaskCall(secrets, use, call);
}
