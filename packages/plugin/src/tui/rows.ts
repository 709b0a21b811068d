import { inTreeOrder, timeLeft } from "@idumb/delegation";
import type { LastRefusal } from "@idumb/engine";
import { clockTime, countOf } from "@idumb/engine";
import type { Tone } from "./host.js";
import { plain } from "./plain.js";
import type { Snapshot } from "./snapshot.js";

/** The columns that the host's sidebar leaves for text. */
const WIDTH = 36;
const MAX_DELEGATIONS = 6;

export interface Row {
  text: string;
  tone: Tone;
  /** Stands at the right edge. A row that has one is cut off, where others wrap. */
  aside?: string;
}

/** What the panel says. Whatever is empty gets no row. */
export function rowsOf({ style, anchors, task, delegations, refusal }: Snapshot, now: Date): Row[] {
  const facts = [
    style && plain(`Style: ${style}`, WIDTH),
    anchors.length > 0 && `Anchors: ${countOf(anchors)}`,
    task && plain(`Task ${task.number}: ${task.title}`, 2 * WIDTH - 10),
  ];
  return [
    ...facts.flatMap((text) => (text ? [muted(text)] : [])),
    ...delegationRows(delegations, now),
    ...(refusal ? refusalRows(refusal) : []),
  ];
}

function delegationRows(delegations: Snapshot["delegations"], now: Date): Row[] {
  const running = inTreeOrder(delegations.filter(({ status }) => status === "running"));
  const rows = running.slice(0, MAX_DELEGATIONS).flatMap((one): Row[] => {
    const indent = "  ".repeat(Math.min(one.depth - 1, 4));
    const aside = `${timeLeft(one, now)} left`;
    const room = WIDTH - indent.length - 2;
    const description = plain(one.description, room);
    return [
      { text: `${indent}└ ${plain(one.target, room - aside.length - 1)}`, tone: "text", aside },
      ...(description ? [{ ...muted(`${indent}  ${description}`), aside: "" }] : []),
    ];
  });
  const hidden = running.length - MAX_DELEGATIONS;
  return hidden > 0 ? [...rows, muted(`and ${hidden} more running`)] : rows;
}

function refusalRows({ at, code, message }: LastRefusal): Row[] {
  const aside = clockTime(at);
  return [
    { text: plain(`Refused: ${code ?? "a call"}`, WIDTH - aside.length - 1), tone: "warning", aside },
    muted(plain(message, 5 * WIDTH)),
  ];
}

function muted(text: string): Row {
  return { text, tone: "textMuted" };
}
