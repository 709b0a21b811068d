const MAX_LENGTH = 100;

/** The candidate that `typed` is most like, in any letter case, if at most `maxSlips` lie between the two. */
export function nearest(
  typed: string,
  candidates: readonly string[],
  maxSlips: number = Math.max(1, Math.floor(typed.length / 3)),
): string | undefined {
  if (typed.length > MAX_LENGTH) return undefined;

  const ranked = candidates
    .map((candidate) => ({ candidate, slips: slipsBetween(typed.toLowerCase(), candidate.toLowerCase()) }))
    .filter(({ slips }) => slips <= maxSlips)
    .sort((a, b) => a.slips - b.slips);

  return ranked[0]?.candidate;
}

/** A slip is a letter added, dropped or changed, or two neighbours swapped. */
function slipsBetween(a: string, b: string): number {
  const table: number[][] = [];
  const at = (i: number, j: number): number => (i === 0 || j === 0 ? i + j : (table[i - 1]?.[j - 1] ?? 0));

  for (let i = 1; i <= a.length; i++) {
    const row: number[] = [];
    table.push(row);

    for (let j = 1; j <= b.length; j++) {
      const changed = at(i - 1, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const isSwap = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swapped = isSwap ? at(i - 2, j - 2) + 1 : Infinity;

      row.push(Math.min(at(i - 1, j) + 1, at(i, j - 1) + 1, changed, swapped));
    }
  }

  return at(a.length, b.length);
}
