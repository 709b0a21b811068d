import { frame } from "@idumb/core";
import { checkCompliance, reminderFor } from "@idumb/styles";
import { inTurn } from "../memory.js";
import { journal, type Runtime, stateOf } from "../runtime.js";
import { styleFor } from "./choice.js";

/** Checks a turn's final reply against its style, and keeps a reminder for the next message if it deviates. */
export function checkReply(runtime: Runtime, session: string, reply: string): Promise<void> {
  const state = stateOf(runtime, session);
  const { agent, usedTools } = state;
  const style = state.style?.chosen;
  state.usedTools = false;

  return inStyleQueue(runtime, session, async () => {
    const { record } = runtime.workspace.session(session);
    const deviation = style && checkCompliance(reply, style, { usedTools });

    if (!deviation) {
      // A queued message can overtake a reminder, and the reply to it has now made good.
      if ((await record.read()).styleReminder) await record.update((old) => ({ ...old, styleReminder: undefined }));
      return;
    }

    const settings = runtime.workspace.settings.style;
    await record.update((old) => {
      const count = (old.styleDeviations ?? 0) + 1;
      const text = reminderFor(deviation, { style: style.name, count, settings });
      return { ...old, styleDeviations: count, styleReminder: text ? { style: style.name, text } : undefined };
    });

    const message = `${style.name}: ${deviation.faults.join("; ")}`;
    if (settings.trackHistory) await journal(runtime, session, { type: "style", agent, message });
  });
}

/** The reminder that the last reply earned, if its style is still the one in use. Each is given once. */
export function takeReminder(runtime: Runtime, session: string, agent: string): Promise<string | undefined> {
  return inStyleQueue(runtime, session, async () => {
    const { record } = runtime.workspace.session(session);
    const reminder = (await record.read()).styleReminder;
    if (!reminder) return undefined;

    await record.update((old) => ({ ...old, styleReminder: undefined }));
    const style = await styleFor(runtime, session, agent);
    return style?.name === reminder.style ? frame("REMINDER", reminder.text) : undefined;
  });
}

/** A reply is checked in the background, so whatever needs the result waits behind it. */
export function inStyleQueue<T>({ memory }: Runtime, session: string, work: () => Promise<T>): Promise<T> {
  return inTurn(memory, `style ${session}`, work);
}
