import type { Sorry } from "./sorries.js";

/** What `after` has more of, declaration by declaration. A declaration may have moved, also to another file. */
export function newSorries(before: readonly Sorry[], after: readonly Sorry[]): Sorry[] {
  const old = byDeclaration(before);
  const current = byDeclaration(after);
  const departed = new Map<string, number[]>();
  for (const [key, { name, sorries }] of old) {
    if (current.has(key)) continue;
    const counts = departed.get(name) ?? [];
    counts.push(sorries.length);
    departed.set(name, counts);
  }
  for (const counts of departed.values()) counts.sort((a, b) => a - b);
  // Largest first, so that namesakes which moved together each meet their own count.
  const added = new Set(
    [...current]
      .sort(([, a], [, b]) => b.sorries.length - a.sorries.length)
      .flatMap(([key, { name, sorries }]) =>
        sorries.slice(old.get(key)?.sorries.length ?? departed.get(name)?.pop() ?? 0),
      ),
  );
  return after.filter((sorry) => added.has(sorry));
}

function byDeclaration(sorries: readonly Sorry[]): Map<string, { name: string; sorries: Sorry[] }> {
  const groups = new Map<string, { name: string; sorries: Sorry[] }>();
  for (const sorry of sorries) {
    const key = `${sorry.file}\0${sorry.declaration}`;
    const group = groups.get(key) ?? { name: sorry.declaration, sorries: [] };
    group.sorries.push(sorry);
    groups.set(key, group);
  }
  return groups;
}
