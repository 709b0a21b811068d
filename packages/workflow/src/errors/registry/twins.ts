interface Place {
  line: number;
  column: number;
}

/** Above this many cells the search for the best pairing gives way to one greedy pass. */
const MAX_CELLS = 250_000;

function distance(a: Place, b: Place): number {
  return Math.abs(a.line - b.line) + (a.column === b.column ? 0 : 1.5);
}

/** For each of `few`, the index of its partner in `many`: in order, and as near as can be. */
function choose(few: Place[], many: Place[]): number[] {
  const width = many.length - few.length + 1;
  const cost = (index: number, skipped: number): number =>
    distance(few[index] as Place, many[index + skipped] as Place);
  let skipped = 0;
  if (few.length * width > MAX_CELLS) {
    const goal = (index: number, skips: number): number => {
      const [from, to] = [few[index] as Place, many[index + skips] as Place];
      return Math.abs(from.line - to.line) * 1000 + Math.abs(from.column - to.column);
    };
    return few.map((_, index) => {
      while (skipped + 1 < width && goal(index, skipped + 1) < goal(index, skipped)) skipped++;
      return index + skipped;
    });
  }
  const rest = new Float64Array((few.length + 1) * width);
  const best = (index: number, skips: number): number =>
    skips < width ? (rest[index * width + skips] ?? 0) : Number.POSITIVE_INFINITY;
  const taking = (index: number, skips: number): number => cost(index, skips) + best(index + 1, skips);
  for (let index = few.length - 1; index >= 0; index--) {
    for (let skips = width - 1; skips >= 0; skips--) {
      rest[index * width + skips] = Math.min(taking(index, skips), best(index, skips + 1));
    }
  }
  return few.map((_, index) => {
    while (best(index, skipped + 1) < taking(index, skipped)) skipped++;
    return index + skipped;
  });
}

function inOrder<T extends Place>(places: T[]): T[] {
  return [...places].sort((a, b) => a.line - b.line || a.column - b.column);
}

/** Pairs errors that differ only in their place. The longer list has some left over. */
export function pairTwins<A extends Place, B extends Place>(left: A[], right: B[]): [A, B][] {
  if (left.length > right.length) return pairTwins(right, left).map(([b, a]) => [a, b]);
  const [few, many] = [inOrder(left), inOrder(right)];
  return choose(few, many).map((partner, index) => [few[index] as A, many[partner] as B]);
}
