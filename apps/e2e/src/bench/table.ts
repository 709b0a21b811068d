export interface Row {
  measure: string;
  target: string;
  result: string;
  isMet: boolean;
  /** The same measure for bare against bare. */
  noise?: string;
  detail?: string;
}

export function figure(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Markdown, padded so that it reads in a terminal too. */
export function table(head: string[], body: string[][]): string {
  const widths = head.map((_, at) => Math.max(...[head, ...body].map((cells) => cells[at]?.length ?? 0)));
  return [head, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join(" | ")} |`)
    .join("\n");
}

export function report(rows: readonly Row[]): string {
  const body = rows.map((row) => [row.measure, row.target, row.result, row.noise ?? "", row.isMet ? "yes" : "NO"]);
  const details = rows.flatMap(({ measure, detail }) => (detail ? `- ${measure}: ${detail}` : []));
  return [table(["Measure", "Target", "iDumb", "Bare against bare", "Met"], body), "", ...details].join("\n");
}
