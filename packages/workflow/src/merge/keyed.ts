/** Both sides changed one thing in different ways, which only a person can settle. */
export class Disagreement extends Error {}

/** The versions of something that two branches changed. `base` is what they began with. */
export interface Sides<T> {
  base: T;
  ours: T;
  theirs: T;
}

export function mapSides<T, R>({ base, ours, theirs }: Sides<T>, change: (side: T) => R): Sides<R> {
  return { base: change(base), ours: change(ours), theirs: change(theirs) };
}

/** The items by their key, in order. Items that share a key are told apart by counting them. */
export function keyed<T>(items: readonly T[], keyOf: (item: T) => string): Map<string, T> {
  const counts = new Map<string, number>();

  return new Map(
    items.map((item) => {
      const key = keyOf(item);
      const count = counts.get(key) ?? 0;
      counts.set(key, count + 1);
      return [count === 0 ? key : `${key}\0${count}`, item];
    }),
  );
}

/**
 * Takes each side's additions, removals and changes. `mergeBoth` is asked about an item that both sides changed.
 * Throws Disagreement when one side removed what the other changed.
 */
export function mergeKeyed<T>(
  sides: Sides<Map<string, T>>,
  isSame: (a: T, b: T) => boolean,
  mergeBoth: (base: T | undefined, ours: T, theirs: T, key: string) => T,
): Map<string, T> {
  const merged = new Map<string, T>();

  for (const key of mergedOrder(sides)) {
    const { base, ours, theirs } = mapSides(sides, (side) => side.get(key));
    const isUnchanged = (item: T): boolean => base !== undefined && isSame(base, item);

    if (ours !== undefined && theirs !== undefined) {
      if (isSame(ours, theirs) || isUnchanged(theirs)) merged.set(key, ours);
      else merged.set(key, isUnchanged(ours) ? theirs : mergeBoth(base, ours, theirs, key));
      continue;
    }

    const only = (ours === undefined ? theirs : ours) as T;
    if (base === undefined) merged.set(key, only);
    else if (!isUnchanged(only)) throw new Disagreement();
  }

  return merged;
}

/** The order of the side that moved things, with the other side's own keys after the key that they follow there. */
function mergedOrder<T>(sides: Sides<Map<string, T>>): string[] {
  const { base, ours, theirs } = sides;
  const isInAll = (key: string): boolean => base.has(key) && ours.has(key) && theirs.has(key);
  const orders = mapSides(sides, (side) => JSON.stringify([...side.keys()].filter(isInAll)));
  const onlyTheyMoved = orders.ours === orders.base && orders.theirs !== orders.base;
  const [leader, follower] = onlyTheyMoved ? [theirs, ours] : [ours, theirs];

  const atStart: string[] = [];
  const following = new Map<string, string[]>();
  let run = atStart;
  for (const key of follower.keys()) {
    if (leader.has(key)) {
      run = [];
      following.set(key, run);
    } else run.push(key);
  }

  const runs: string[][] = [];
  let waiting = atStart;
  for (const key of leader.keys()) {
    const next = following.get(key);
    if (next) {
      runs.push(waiting);
      waiting = next;
    }
    runs.push([key]);
  }

  return [...runs, waiting].flat();
}
