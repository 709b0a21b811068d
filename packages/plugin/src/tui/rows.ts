import type { Delegation, Receipt } from "@idumb/core";
import { inTreeOrder, timeLeft } from "@idumb/delegation";
import { checkSentence, clockTime, countOf, filesSentence, type LastRefusal, needsAttention } from "@idumb/engine";
import type { Tone } from "./host.js";
import { plain } from "./plain.js";
import type { Snapshot } from "./snapshot.js";

/** The columns that the host's sidebar leaves for text. */
const WIDTH = 36;
const MAX_DELEGATIONS = 6;
const MAX_WARNINGS = 3;
const MAX_INDENT = 4;
/** Three lines of an 80-column screen. */
const NOTICE_LENGTH = 210;

export interface Row {
  text: string;
  tone: Tone;
  /** Stands at the right edge. A row that has one is cut off, where others wrap. */
  aside?: string;
}

/** What the panel says. Whatever is empty gets no row. */
export function rowsOf({ style, anchors, task, delegations, refusal, receipt }: Snapshot, now: Date): Row[] {
  const rows: Row[] = [];

  if (style) rows.push(muted(plain(`Style: ${style}`, WIDTH)));
  if (anchors.length > 0) rows.push(muted(`Anchors: ${countOf(anchors)}`));
  if (task) rows.push(muted(plain(`Task ${task.number}: ${task.title}`, 2 * WIDTH - 10)));

  rows.push(...delegationTree(delegations, now));
  if (refusal)
    rows.push(refusalHeading(refusal, clockTime(refusal.at), WIDTH), muted(plain(refusal.message, 5 * WIDTH)));
  if (receipt) rows.push(...receiptRows(receipt));

  return rows;
}

/** What stands near the prompt: the last refusal, until the user sends another message. */
export function noticeRows(refusal: LastRefusal | undefined, lastMessageAt: number): Row[] {
  if (!refusal || Date.parse(refusal.at) < lastMessageAt) return [];

  return [refusalHeading(refusal, "Palette: Show refusals", 2 * WIDTH), muted(plain(refusal.message, NOTICE_LENGTH))];
}

/** What stands near the prompt while a workflow step runs. */
export function stageRows(delegations: readonly Delegation[]): Row[] {
  const stages = delegations.flatMap(({ status, job }) => (status === "running" && job?.stage) || []);

  return stages.map((stage) => muted(plain(stage, NOTICE_LENGTH)));
}

function delegationTree(delegations: readonly Delegation[], now: Date): Row[] {
  const running = inTreeOrder(delegations.filter(({ status }) => status === "running"));
  const rows = running.slice(0, MAX_DELEGATIONS).flatMap((delegation) => delegationRows(delegation, now));

  const hidden = running.length - MAX_DELEGATIONS;
  return hidden > 0 ? [...rows, muted(`and ${hidden} more running`)] : rows;
}

function delegationRows(delegation: Delegation, now: Date): Row[] {
  const indent = "  ".repeat(Math.min(delegation.depth - 1, MAX_INDENT));
  const room = WIDTH - indent.length - 2;

  const aside = `${timeLeft(delegation, now)} left`;
  const target = plain(delegation.target, room - aside.length - 1);
  const rows: Row[] = [{ text: `${indent}└ ${target}`, tone: "text", aside }];

  const description = plain(delegation.description, room);
  if (description) rows.push({ ...muted(`${indent}  ${description}`), aside: "" });

  const stage = delegation.job?.stage;
  if (stage) rows.push({ text: plain(stage, 4 * WIDTH), tone: "text" });

  return rows;
}

function receiptRows(receipt: Receipt): Row[] {
  const { at, warnings } = receipt;
  const rows: Row[] = [
    { text: "Receipt", tone: needsAttention(receipt) ? "warning" : "text", aside: clockTime(at) },
    muted(plain(filesSentence(receipt), 4 * WIDTH)),
    muted(plain(checkSentence(receipt), 8 * WIDTH)),
  ];

  for (const { code, message } of warnings.slice(0, MAX_WARNINGS)) {
    rows.push({ text: plain(`${code}: ${message}`, 4 * WIDTH), tone: "warning" });
  }

  const hidden = warnings.length - MAX_WARNINGS;
  return hidden > 0 ? [...rows, muted(`and ${hidden} more in /idumb:report`)] : rows;
}

function refusalHeading({ code = "a call" }: LastRefusal, aside: string, width: number): Row {
  return { text: plain(`Refused: ${code}`, width - aside.length - 1), tone: "warning", aside };
}

function muted(text: string): Row {
  return { text, tone: "textMuted" };
}
