import { styleText } from "node:util";

type Style = "bold" | "dim" | "red" | "green" | "yellow";

/** Patterns hold to a command's own columns, so that quoted text is left as it is. */
const COLOURS: Record<string, [RegExp, Style][]> = {
  status: [
    [/(?<=^Last refusal: +)[A-Z_]+\b|(?<=^Build errors: +)\d+ open/gm, "red"],
    [/(?<=^Anchors: +\d+ )\(\d+ stale\)/gm, "yellow"],
    [/^[A-Z][a-z ]+:/gm, "bold"],
  ],
  log: [
    [/(?<=^[\d-]{10} [\d:]{8} {2})refusal\b/gm, "red"],
    [/(?<=^[\d-]{10} [\d:]{8} {2})observed\b/gm, "yellow"],
    [/^[\d-]{10} [\d:]{8}/gm, "dim"],
    [/^(?:Session .*|Score:)/gm, "bold"],
  ],
  doctor: [
    [/^ok\b/gm, "green"],
    [/^FAIL\b/gm, "red"],
    [/^ +Fix:/gm, "bold"],
  ],
};

/** The caller decides whether its stream takes colour. */
export function paint(command: string, text: string): string {
  let painted = text;
  for (const [pattern, style] of COLOURS[command] ?? []) {
    painted = painted.replace(pattern, (found) => styleText(style, found, { validateStream: false }));
  }
  return painted;
}
