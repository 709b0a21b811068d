import { type Anchor, digest, frame, plural, type SessionRecord, stampsAt } from "@idumb/core";
import { checkCompliance, reminderFor } from "@idumb/styles";
import { DEFAULT_STYLE } from "../../actions/styles.js";
import type { Feature } from "../../feature.js";
import { addHiddenText } from "../../host/messages.js";
import { type LiveSession, slot } from "../../host/sessions.js";
import type { Runtime } from "../../runtime.js";
import { inUse, styleFor } from "./choice.js";

const turns = slot(() => ({ reply: "", usedTools: false, checking: undefined as Promise<unknown> | undefined }));

/** Checks each turn's final reply against its style, and reminds the model with the next message. */
export function styleCompliance(runtime: Runtime): Feature {
  const { workspace } = runtime;

  async function check(session: LiveSession, reply: string, usedTools: boolean): Promise<void> {
    const { style } = session.get(inUse);
    const deviation = style && checkCompliance(reply, style, { usedTools });
    if (!deviation) {
      // A queued message can overtake a reminder, and the reply to it has now made good.
      const { record } = workspace.session(session.id);
      if ((await record.read()).styleReminder) await record.update((old) => ({ ...old, styleReminder: undefined }));
      return;
    }
    const settings = workspace.settings.style;
    await workspace.session(session.id).record.update((record) => {
      const count = (record.styleDeviations ?? 0) + 1;
      const text = reminderFor(deviation, { style: style.name, count, settings });
      return { ...record, styleDeviations: count, styleReminder: text ? { style: style.name, text } : undefined };
    });
    const message = `${style.name}: ${deviation.faults.join("; ")}`;
    if (settings.trackHistory) await runtime.note(session.id, { type: "style", agent: session.agent, message });
  }

  async function recordFlow(session: LiveSession): Promise<void> {
    const { agent } = session;
    const style = session.get(inUse).style?.name ?? DEFAULT_STYLE;
    await session.get(turns).checking;
    if (agent)
      await workspace.session(session.id).record.update((record) => withFlow(record, agent, style, new Date()));
  }

  return {
    name: "style compliance",

    onRequest({ session }) {
      session.get(turns).reply = "";
    },

    beforeTool({ session }) {
      session.get(turns).usedTools = true;
    },

    onText(session, { text }, isSummary) {
      if (!isSummary) session.get(turns).reply += `${text}\n`;
    },

    onIdle: recordFlow,

    onReplied(session) {
      const turn = session.get(turns);
      const { reply, usedTools } = turn;
      if (!reply) return undefined;
      Object.assign(turn, { reply: "", usedTools: false });
      turn.checking = runtime.guard("style compliance", () => check(session, reply, usedTools));
      return turn.checking;
    },

    async onMessage(session, message) {
      await session.get(turns).checking;
      session.get(turns).usedTools = false;
      const { record } = workspace.session(session.id);
      const reminder = (await record.read()).styleReminder;
      if (!reminder) return;
      await record.update((old) => ({ ...old, styleReminder: undefined }));
      const style = await styleFor(runtime, session.id, message.info.agent);
      if (style?.name === reminder.style) addHiddenText(message, frame("REMINDER", reminder.text));
    },
  };
}

/** One `output_style` anchor for each agent, and one `session_flow`. Neither enters a prompt. */
function withFlow(record: SessionRecord, agent: string, style: string, now: Date): SessionRecord {
  const seconds = Math.round((now.getTime() - Date.parse(record.createdAt)) / 1000);
  const deviations = record.styleDeviations ?? 0;
  const anchor = (type: Anchor["type"], key: string, content: string, facts: object): Anchor => {
    const id = `a_${digest(`${type} ${key}`, 8)}`;
    const { createdAt = now.toISOString() } = record.anchors.find((old) => old.id === id) ?? {};
    return { id, type, priority: "low", author: "agent", content, agent, style, ...facts, ...stampsAt(now), createdAt };
  };
  const flow = `${seconds} s, ${agent}, style ${style}, ${plural(deviations, "deviation")}`;
  const fresh = [
    anchor("output_style", agent, `${agent} uses the style ${style}`, {}),
    anchor("session_flow", "", flow, { durationSeconds: seconds, deviations }),
  ];
  const anchors = [...record.anchors.filter(({ id }) => !fresh.some((one) => one.id === id)), ...fresh];
  return { ...record, anchors, modifiedAt: now.toISOString() };
}
