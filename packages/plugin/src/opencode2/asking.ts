import { excerpt, isJsonObject } from "@idumb/core";
import type { CallIdentity, PluginContext } from "./types.js";

/** The host's prompt shows nothing of a plugin's request but the name of its action, so the question goes there. */
const PREFIX = "iDumb: ";

/** Makes the host prompt for iDumb's questions, which an agent that allows unknown actions would grant unseen. */
export async function registerAsking(context: PluginContext): Promise<void> {
  await context.permission.hook("evaluate", (event) => {
    if (event.action.startsWith(PREFIX)) event.effect = "ask";
  });
}

/** Asks about one call, with no "always" on offer. A plain rejection must reach the host as it is, to end the turn. */
export function askUser(context: PluginContext, call: CallIdentity, question: string): Promise<void> {
  const { sessionID, agent, messageID, id } = call;

  return context.permission.assert({
    sessionID,
    agent,
    action: PREFIX + excerpt(question, 2400),
    resources: [question],
    source: { type: "tool", messageID, id },
  });
}

/** The words with which the user, or `opencode run`, declined and let the turn go on. */
export function feedbackIn(rejection: unknown): string | undefined {
  const { error } = Object(rejection);
  return isJsonObject(error) && typeof error.feedback === "string" ? error.feedback : undefined;
}
