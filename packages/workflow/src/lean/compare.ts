import { bucketsOf } from "../buckets.js";
import type { Sorry } from "./sorries.js";

/** What `after` has more of, declaration by declaration. A declaration may have moved, also to another file. */
export function newSorries(before: readonly Sorry[], after: readonly Sorry[]): Sorry[] {
  const old = byDeclaration(before);
  const current = byDeclaration(after);
  const gone = [...old].filter(([key]) => !current.has(key)).map(([, sorries]) => sorries);
  gone.sort((a, b) => a.length - b.length);
  const departed = bucketsOf(gone, ([first]) => first?.declaration);
  // Largest first, so that namesakes which moved together each meet their own count.
  const added = new Set(
    [...current]
      .sort(([, a], [, b]) => b.length - a.length)
      .flatMap(([key, sorries]) =>
        sorries.slice((old.get(key) ?? departed.get(sorries[0]?.declaration)?.pop())?.length),
      ),
  );
  return after.filter((sorry) => added.has(sorry));
}

function byDeclaration(sorries: readonly Sorry[]): Map<string, Sorry[]> {
  return bucketsOf(sorries, ({ file, declaration }) => `${file}\0${declaration}`);
}
