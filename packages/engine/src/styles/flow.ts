import { type Anchor, digest, plural, type SessionRecord, stampsAt } from "@idumb/core";
import { DEFAULT_STYLE } from "../actions/styles.js";
import { type Runtime, stateOf } from "../runtime.js";
import { inStyleQueue } from "./compliance.js";

/** Records each agent's style and the session's course, as anchors that never enter a prompt. */
export async function recordFlow(runtime: Runtime, session: string): Promise<void> {
  const { agent, style } = stateOf(runtime, session);
  if (!agent) return;

  const name = style?.chosen?.name ?? DEFAULT_STYLE;
  const { record } = runtime.workspace.session(session);
  await inStyleQueue(runtime, session, () => record.update((old) => withFlow(old, agent, name, new Date())));
}

/** One `output_style` anchor for each agent, and one `session_flow`. */
function withFlow(record: SessionRecord, agent: string, style: string, now: Date): SessionRecord {
  const durationSeconds = Math.round((now.getTime() - Date.parse(record.createdAt)) / 1000);
  const deviations = record.styleDeviations ?? 0;

  const anchorOf = (type: Anchor["type"], key: string, content: string): Anchor => {
    const id = `a_${digest(`${type} ${key}`, 8)}`;
    const createdAt = record.anchors.find((old) => old.id === id)?.createdAt ?? now.toISOString();
    return { id, type, priority: "low", author: "agent", content, agent, style, ...stampsAt(now), createdAt };
  };

  const flow = `${durationSeconds} s, ${agent}, style ${style}, ${plural(deviations, "deviation")}`;
  const fresh = [
    anchorOf("output_style", agent, `${agent} uses the style ${style}`),
    { ...anchorOf("session_flow", "", flow), durationSeconds, deviations },
  ];

  const others = record.anchors.filter(({ id }) => !fresh.some((one) => one.id === id));
  return { ...record, anchors: [...others, ...fresh], modifiedAt: now.toISOString() };
}
