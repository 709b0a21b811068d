import type { Measures, Pair } from "./round.js";
import { CALLS } from "./workload.js";

const MAX_ADDED_CHARS = 3000;
const MAX_RATIO = 1.1;

type Rounds = readonly Pair<Measures>[];

/** All the rounds on one host. */
export interface Column {
  title: string;
  rounds: Rounds;
}

interface Row {
  measure: string;
  target: string;
  judge(rounds: Rounds): { text: string; isMet: boolean };
}

const ROWS: Row[] = [
  {
    measure: "Characters added to the first request",
    target: `≤ ${figure(MAX_ADDED_CHARS)}`,
    judge(rounds) {
      const added = Math.max(...rounds.map(({ bare, idumb }) => idumb.firstRequestChars - bare.firstRequestChars));
      const base = median(rounds.map(({ bare }) => bare.firstRequestChars));
      return { text: `${figure(added)}, on ${figure(base)}`, isMet: added <= MAX_ADDED_CHARS };
    },
  },
  {
    measure: `Prefix breaks in ${CALLS} calls`,
    target: "0",
    judge(rounds) {
      const breaks = Math.max(...rounds.map(({ idumb }) => idumb.prefixBreaks));
      return { text: figure(breaks), isMet: breaks === 0 };
    },
  },
  ratioRow("Time per tool call", "callMs", "ms"),
  ratioRow("Time to first answer", "firstAnswerMs", "ms"),
  ratioRow("Memory at rest", "restingMb", "MB"),
];

/** Markdown, padded so that it reads in a terminal too. */
export function report(columns: readonly Column[]): string {
  const head = ["Measure", "Target", ...columns.map(({ title }) => title)];
  const body = ROWS.map(({ measure, target, judge }) => {
    const cells = columns.map(({ rounds }) => judge(rounds));
    return [measure, target, ...cells.map(({ text, isMet }) => (isMet ? text : `${text}: missed`))];
  });

  const widths = head.map((_, at) => Math.max(...[head, ...body].map((cells) => cells[at]?.length ?? 0)));
  const rule = widths.map((width) => "-".repeat(width));
  return [head, rule, ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`)
    .join("\n");
}

export function figure(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Ratios are taken within a round, so that slow drift in the machine's speed cancels. */
function ratioRow(measure: string, key: keyof Measures, unit: string): Row {
  return {
    measure,
    target: `≤ ${figure(MAX_RATIO, 2)}×`,
    judge(rounds) {
      const ratios = rounds.map(({ bare, idumb }) => idumb[key] / bare[key]);
      const range = `${figure(Math.min(...ratios), 2)} to ${figure(Math.max(...ratios), 2)}`;
      const base = median(rounds.map(({ bare }) => bare[key]));

      const text = `${figure(median(ratios), 2)}× (${range}), on ${figure(base)} ${unit}`;
      return { text, isMet: median(ratios) <= MAX_RATIO };
    },
  };
}

function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}
