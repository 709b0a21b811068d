const [BOLD, DIM, RED, GREEN, YELLOW] = [1, 2, 31, 32, 33];

/** Patterns hold to a command's own columns, so that quoted text is left as it is. */
const COLOURS: Record<string, [RegExp, number][]> = {
  status: [
    [/(?<=^Last refusal: +)[A-Z_]+\b|(?<=^Build errors: +)\d+ open/gm, RED],
    [/(?<=^Anchors: +\d+ )\(\d+ stale\)/gm, YELLOW],
    [/^[A-Z][a-z ]+:/gm, BOLD],
  ],
  log: [
    [/(?<=^[\d-]{10} [\d:]{8} {2})refusal\b/gm, RED],
    [/(?<=^[\d-]{10} [\d:]{8} {2})observed\b/gm, YELLOW],
    [/^[\d-]{10} [\d:]{8}/gm, DIM],
    [/^(?:Session .*|Score:)/gm, BOLD],
  ],
  doctor: [
    [/^ok\b/gm, GREEN],
    [/^FAIL\b/gm, RED],
    [/^ +Fix:/gm, BOLD],
  ],
};

export function paint(command: string, text: string): string {
  return (COLOURS[command] ?? []).reduce(
    (done, [pattern, code]) => done.replace(pattern, `\u001b[${code}m$&\u001b[0m`),
    text,
  );
}
