import { escapeMarkers, excerpt, type Signal } from "@idumb/core";

const RESPONSES: Record<Signal["type"], string> = {
  loop: "LOOP_DETECTED: you are repeating calls and getting the same result. Further repeats will be refused. Try another approach, or tell the user what blocks you; they can return to a checkpoint with /idumb:rewind.",
  contradiction:
    "The user's message conflicts with an anchor, which holds until they remove it. Before you act on that part, show them both texts and how to lift the anchor, and ask which holds.",
  drift: "Your recent edits are outside the work in hand. Return to it, or tell the user why these edits are needed.",
  overload:
    "The context is nearly full, so old output may be pruned; idumb_state recalls it. Delegate large reads and searches to a subagent if you can.",
  confusion:
    "Your recent steps are not getting anywhere. Pause, re-read the user's last requests, and check your assumptions before the next call.",
};

export const POLLING_ADVICE =
  "LOOP_DETECTED: you keep waiting, and the result has not changed. Check that what you wait for is still running. If it is, go on, with longer waits. If not, stop and tell the user.";

/** What the model is told when a score reaches its threshold. */
export function noteFor(type: Signal["type"], evidence: readonly string[], focus?: string, advice?: string): string {
  const lines = [advice ?? RESPONSES[type], ...evidence.slice(-3).map((line) => `- ${excerpt(line, 600)}`)];
  if (type === "drift" && focus?.trim()) lines.push(`The focus is: ${excerpt(focus, 400)}`);
  return escapeMarkers(lines.join("\n"));
}
