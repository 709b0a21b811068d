import { FILES, type Layout, type WriteKind, type WriteTimes } from "./large-repository.js";
import type { Measures, Pair } from "./round.js";
import { CALLS } from "./workload.js";

const MAX_ADDED_CHARS = 3000;
const MAX_RATIO = 1.1;
const MAX_LARGE_RATIO = 1.25;

type Rounds = readonly Pair<Measures>[];

/** All the rounds on one host. */
export interface Column {
  title: string;
  rounds: Rounds;
  large?: Record<Layout, WriteTimes> | undefined;
}

interface Row {
  measure: string;
  target: string;
  judge(column: Column): Cell;
}

interface Cell {
  text: string;
  isMet: boolean;
}

const ROWS: Row[] = [
  {
    measure: "Characters added to the first request",
    target: `≤ ${figure(MAX_ADDED_CHARS)}`,
    judge({ rounds }) {
      const added = Math.max(...rounds.map(({ bare, idumb }) => idumb.firstRequestChars - bare.firstRequestChars));
      const base = median(rounds.map(({ bare }) => bare.firstRequestChars));
      return { text: `${figure(added)}, on ${figure(base)}`, isMet: added <= MAX_ADDED_CHARS };
    },
  },
  {
    measure: `Prefix breaks in ${CALLS} calls`,
    target: "0",
    judge({ rounds }) {
      const breaks = Math.max(...rounds.map(({ idumb }) => idumb.prefixBreaks));
      return { text: figure(breaks), isMet: breaks === 0 };
    },
  },
  ratioRow("Time per tool call", "callMs", "ms"),
  ratioRow("Time to first answer", "firstAnswerMs", "ms"),
  ratioRow("Memory at rest", "restingMb", "MB"),
];

const LARGE_ROWS: Row[] = [
  largeRow("Shell write", "named", "tracked"),
  largeRow("Shell write", "named", "untracked"),
  largeRow("Script's write", "script", "tracked"),
  largeRow("Script's write", "script", "untracked"),
];

/** Markdown, padded so that it reads in a terminal too. */
export function report(columns: readonly Column[]): string {
  const head = ["Measure", "Target", ...columns.map(({ title }) => title)];
  const rows = [
    ...(columns.some(({ rounds }) => rounds.length > 0) ? ROWS : []),
    ...(columns.some(({ large }) => large) ? LARGE_ROWS : []),
  ];
  const body = rows.map(({ measure, target, judge }) => {
    const cells = columns.map(judge);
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

function ratioRow(measure: string, key: keyof Measures, unit: string): Row {
  return {
    measure,
    target: `≤ ${figure(MAX_RATIO, 2)}×`,
    judge({ rounds }) {
      const pairs = rounds.map(({ bare, idumb }) => ({ bare: bare[key], idumb: idumb[key] }));
      return ratioCell(pairs, unit, MAX_RATIO);
    },
  };
}

function largeRow(write: string, kind: WriteKind, layout: Layout): Row {
  return {
    measure: `${write} among ${figure(FILES)} ${layout} files`,
    target: `≤ ${figure(MAX_LARGE_RATIO, 2)}×`,
    judge: ({ large }) => ratioCell(large?.[layout][kind] ?? [], "ms", MAX_LARGE_RATIO),
  };
}

/** Ratios are taken within a pair, so that slow drift in the machine's speed cancels. */
function ratioCell(pairs: readonly Pair<number>[], unit: string, maxRatio: number): Cell {
  const ratios = pairs.map(({ bare, idumb }) => idumb / bare);
  const range = `${figure(Math.min(...ratios), 2)} to ${figure(Math.max(...ratios), 2)}`;
  const base = median(pairs.map(({ bare }) => bare));

  const text = `${figure(median(ratios), 2)}× (${range}), on ${figure(base)} ${unit}`;
  return { text, isMet: median(ratios) <= maxRatio };
}

function median(samples: readonly number[]): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Number.NaN) + (sorted[Math.ceil(middle)] ?? Number.NaN)) / 2;
}
