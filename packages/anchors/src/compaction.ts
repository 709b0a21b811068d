import { type Anchor, escapeMarkers, excerpt, frame, plural, stripMarkers } from "@idumb/core";
import { byAuthor } from "./scope.js";

/** For all plugins together. */
const CONTEXT_LIMIT = 3000;
const SHORT_ROOM = 200;
const ECHOED_CHECKPOINT =
  /<!-- IDUMB:CHECKPOINT -->\r?\n(?:(?!<!-- \/?IDUMB:)[\s\S]){0,2000}<!-- \/IDUMB:CHECKPOINT -->/g;

/** Where a session stands when it is compacted. */
export interface SessionSummary {
  anchors: readonly Anchor[];
  style: string;
  task?: string | undefined;
  /** One line for each delegation that is still running. */
  delegations: readonly string[];
}

/** @deprecated Use `SessionSummary`. */
export type Standing = SessionSummary;

/** What the summariser is told. `others` is what other plugins have added. "" when not even one line fits. */
export function compactionBrief(session: SessionSummary, others: readonly string[]): string {
  const room = CONTEXT_LIMIT - others.reduce((sum, text) => sum + text.length, 0);
  const style = `[Active Style: ${line(session.style, 60)}]`;
  const choices = [session.task && `${style} Active task: ${line(session.task, 80)}`, style];
  const oneLine = choices.find((choice) => choice && choice.length <= room) ?? "";
  if (room < SHORT_ROOM) return oneLine;
  const focus = session.anchors
    .filter((anchor) => anchor.type === "focus")
    .reverse()
    .sort(byAuthor);
  const items = [
    ...(session.task ? [`Active task: ${line(session.task, 200)}`] : []),
    ...focus.map(({ content, reason }) => `Focus: ${line(reason ? `${content} (${reason})` : content, 2400)}`),
    ...session.delegations.map((delegation) => `Open delegation: ${line(delegation, 200)}`),
  ];
  const render = (kept: string[]): string => {
    const rest = kept.length < items.length ? [`(${items.length - kept.length} more not shown)`] : [];
    const lead = items.length > 0 ? ["Keep the state of these in the summary:"] : [];
    return frame("BRIEF", [style, ...lead, ...kept, ...rest].join("\n"));
  };
  const kept: string[] = [];
  for (const item of items) if (render([...kept, item]).length <= room) kept.push(item);
  return render(kept).length <= room ? render(kept) : oneLine;
}

/** The summary with a checkpoint at its end. */
export function withCheckpoint(summary: string, session: SessionSummary): string {
  return `${withoutEchoes(summary).trimEnd()}\n\n${checkpointOf(session)}`;
}

/** A framed block that says where a session stands. It repeats no anchor, since the system prompt has them all. */
export function checkpointOf({ anchors, task, delegations, style }: SessionSummary): string {
  const lines = [
    `Checkpoint: ${plural(anchors.length, "anchor")} in force. Style: ${line(style, 60)}.`,
    ...(task ? [`Active task: ${line(task, 200)}`] : []),
    ...delegations.slice(0, 5).map((delegation) => `Open delegation: ${line(delegation, 120)}`),
  ];
  return frame("CHECKPOINT", lines.join("\n"));
}

/** Drops an outdated checkpoint that the model copied, and every other marker of iDumb's. */
export function withoutEchoes(text: string): string {
  return stripMarkers(text.replace(ECHOED_CHECKPOINT, ""));
}

function line(text: string, max: number): string {
  return escapeMarkers(excerpt(text, max));
}
