// Finds what became of each test: the one of its name, wherever that is now, or the one that is most like it.

import type { Assertion, Outline, OutlineChange, Routine, Term, TestCase } from "./types.js";

/** The share of its terms that a test keeps when it is renamed, even with another expected value. */
const RENAMED = 0.6;
const MAX_HELPERS_FOLLOWED = 50;

/** A test with all that its helpers do for it. */
export interface PlacedTest {
  path: string;
  test: TestCase;
  outline: Outline;
  assertions: Assertion[];
  terms: Set<Term>;
  nameWords: Set<string>;
  /** The terms of its file that are in no test. */
  fileTerms: Set<Term>;
  /** The functions that it calls and that no changed file defines. */
  outsideCalls: string[];
  /** The same test on the other side of the change. */
  partner?: PlacedTest;
}

export function placedTests(changes: readonly OutlineChange[], side: "before" | "after"): PlacedTest[] {
  const byName = (helpers: Routine[]): Map<string, Routine> => new Map(helpers.map((helper) => [helper.name, helper]));
  const asserting = changes.flatMap(
    (change) => change[side]?.helpers.filter(({ assertions }) => assertions.length > 0) ?? [],
  );
  const shared = byName(asserting);

  return changes.flatMap(({ path, [side]: outline }) => {
    if (!outline) return [];
    const fileTerms = new Set(outline.terms);
    const own = byName(outline.helpers);
    const helperOf = (name: string): Routine | undefined => own.get(name) ?? shared.get(name);

    return outline.tests.map((test) => {
      // A set's iterator also visits what is added on the way.
      const reached = new Set<Routine>([test]);
      for (const { calls } of reached) {
        if (reached.size > MAX_HELPERS_FOLLOWED) break;
        for (const helper of calls.flatMap((name) => helperOf(name) ?? [])) reached.add(helper);
      }

      const routines = [...reached].filter((routine) => routine === test || routine.assertions.length > 0);
      const assertions = routines.flatMap((routine) => routine.assertions);
      const terms = new Set(routines.flatMap((routine) => routine.terms));
      const outsideCalls = [...reached].flatMap(({ calls }) => calls.filter((name) => !helperOf(name)));
      return {
        path,
        test,
        outline,
        assertions,
        terms,
        nameWords: new Set(wordsOf(test.name)),
        fileTerms,
        outsideCalls,
      };
    });
  });
}

/** Sets the `partner` of each test that has one. */
export function pairTests(before: readonly PlacedTest[], after: readonly PlacedTest[]): void {
  pairBy(before, after, ({ path, test }) => `${path}\n${test.suite}\n${test.name}\n${test.terms}`);
  pairBy(before, after, ({ path, test }) => `${path}\n${test.suite}\n${test.name}`);
  pairBy(before, after, ({ test }) => test.name);

  const unpaired = new Set(after.filter(({ partner }) => !partner));
  for (const was of before.filter(({ partner }) => !partner)) {
    let best: PlacedTest | undefined;
    let bestLikeness = RENAMED;

    for (const now of unpaired) {
      const likeness = likenessOf(was, now);
      if (likeness < bestLikeness || (best && likeness === bestLikeness)) continue;
      best = now;
      bestLikeness = likeness;
    }
    if (!best) continue;

    was.partner = best;
    best.partner = was;
    unpaired.delete(best);
  }
}

function pairBy(
  before: readonly PlacedTest[],
  after: readonly PlacedTest[],
  keyOf: (test: PlacedTest) => string,
): void {
  const waiting = new Map<string, PlacedTest[]>();
  for (const now of after.toReversed().filter(({ partner }) => !partner)) {
    const key = keyOf(now);
    if (!waiting.get(key)?.push(now)) waiting.set(key, [now]);
  }

  for (const was of before.filter(({ partner }) => !partner)) {
    const now = waiting.get(keyOf(was))?.pop();
    if (!now) continue;

    was.partner = now;
    now.partner = was;
  }
}

/** A name that is nearly the same makes up for a body that has changed more. */
function likenessOf(was: PlacedTest, now: PlacedTest): number {
  const body = shareOf(was.test.terms, now.terms);
  if (body < RENAMED / 3) return body;

  const name = Math.min(shareOf(was.nameWords, now.nameWords), shareOf(now.nameWords, was.nameWords));
  return name > RENAMED ? body + name / 3 : body;
}

function wordsOf(name: string): string[] {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);

  return words.filter((word) => word !== "" && word !== "test");
}

/** How many of the items are among the others, from 0 to 1. */
export function shareOf<T>(items: Iterable<T>, others: ReadonlySet<T>): number {
  let shared = 0;
  let all = 0;
  for (const item of items) {
    all++;
    if (others.has(item)) shared++;
  }

  return all === 0 ? 1 : shared / all;
}
