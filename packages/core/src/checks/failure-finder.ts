/** Lines that say what went wrong, from the surest sign to the weakest. */
const SIGNS: readonly (readonly RegExp[])[] = [
  [
    // vitest, node, unittest, JUnit; jest, Bun, Playwright; node's TAP; pytest
    /^\s*(?:[\w.]{1,80}\.)?Assertion(?:Failed)?(?:Error|Failure)\b/,
    /^\s*(?:[Ee]rror: )?expect\(\w{1,40}\)\./,
    /^\s*failureType: 'testCodeFailure'/,
    /^E {3,}\S/,
    // Go, Rust, RSpec, minitest, PHPUnit, xUnit, GoogleTest
    /^\s*--- FAIL: /,
    /^thread .{1,200} panicked at /,
    /^\s*Failure\/Error:/,
    /^(?:\s*\d+\) )?Failure:$/,
    /^Failed asserting that /,
    /^\s*Assert\.\w+\(\) Failure/,
    /:\d+: Failure$/,
  ],
  [
    // The heading of a failed test, or a compiler's error
    /^\s*(?:FAIL|FAILED|ERROR:) +\S/,
    /^\s*not ok \d+(?!.*# (?:TODO|SKIP))/,
    /^\s*(?:● (?!Console)|[✖✕×] )/,
    /^_{3,} \S.* _{3,}$/,
    /^\s*\d+\) \S.*:$/,
    /\berror(?: TS\d+|\[E\d+\]):|:\d+: error\b|^panic: /,
  ],
  // Passing tests log these too.
  [/^\s*[\w.]{0,80}(?:Error|Exception)(?: \[\w+\])?: /],
];

/** Frames of the runner itself, and TAP's bookkeeping. */
const NOISE =
  /^\s*(?:at |❯ )?.{0,120}(?:node:internal|node:async_hooks|node_modules\/)|^\s*(?:---$|duration_ms:|type: 'test')/;

const LINES_BEFORE = 3;
const LINES_AFTER = 10;
const MAX_PASSAGES = 3;
const MAX_LINE_CHARS = 300;

/** Reads a check's output line by line, and keeps the first few passages that say what failed. Its memory is bounded. */
export class FailureFinder {
  private readonly passagesBySign: string[][][] = SIGNS.map(() => []);
  private readonly open = new Map<number, { passage: string[]; linesLeft: number }>();
  private recent: string[] = [];

  add(whole: string): void {
    const line = whole.slice(0, MAX_LINE_CHARS).trimEnd();
    if (line === "") return;

    const sign = SIGNS.findIndex((patterns) => patterns.some((pattern) => pattern.test(line)));
    if (sign < 0 && NOISE.test(line)) return;

    const passages = this.passagesBySign[sign];
    if (passages && passages.length < MAX_PASSAGES && !this.open.has(sign)) {
      const passage = [...this.recent];
      passages.push(passage);
      this.open.set(sign, { passage, linesLeft: 1 + LINES_AFTER });
    }

    for (const [key, filling] of this.open) {
      filling.passage.push(line);
      filling.linesLeft--;
      if (filling.linesLeft === 0) this.open.delete(key);
    }
    this.recent = [...this.recent, line].slice(-LINES_BEFORE);
  }

  /** The passages around the surest sign that was seen, each as its lines. */
  passages(): string[][] {
    return this.passagesBySign.find((passages) => passages.length > 0) ?? [];
  }
}

/** The lines around the first assertion that failed. None if the output shows no such thing. */
export function failedAssertion(output: string): string[] {
  const finder = new FailureFinder();
  for (const line of output.split("\n")) finder.add(line);

  return finder.passages()[0] ?? [];
}
