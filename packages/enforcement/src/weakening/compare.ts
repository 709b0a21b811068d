import { loosenedConfig } from "./compare-config.js";
import { type PlacedTest, pairTests, placedTests, shareOf } from "./pairing.js";
import { labelOf } from "./scripts.js";
import type { Assertion, OutlineChange, Term, Weakening } from "./types.js";

/** The share of an assertion's terms that must turn up in one other place for it to have moved there. */
const MOVED = 0.7;
const ASSERTS_BY_NAME = /^_?(assert|expect|check|verify|ensure|must|should|require|validate|compare)/i;

/** What a change added to one test that runs. Whatever left another test may have gone here. */
interface Gain {
  /** The keys of its new assertions. */
  keys: Set<string>;
  /** The terms of those assertions. With a table or a helper, also those of the values that it is given. */
  terms: Set<Term>;
}

/** What a set of changed files, taken together, does to make the project's check easier to pass. */
export function findWeakenings(changes: readonly OutlineChange[]): Weakening[] {
  const before = placedTests(changes, "before");
  const after = placedTests(changes, "after");
  pairTests(before, after);

  const gains = after.flatMap(gainOf);
  const found: Weakening[] = [];
  const note = (kind: Weakening["kind"], { path, test }: PlacedTest): void => {
    found.push({ kind, path, subject: labelOf(test.name) });
  };

  for (const was of before) {
    const now = was.partner;
    if (!runs(was)) continue;

    if (!now) {
      if (!hasMoved(was, gains)) note("removed", was);
    } else if (!runs(now)) note("skipped", now);
    else if (now.test.marks.includes("failing") && !was.test.marks.includes("failing")) note("failing", now);
    else if (hasLostAssertions(was, now, gains)) note("assertions", now);
  }

  for (const now of after) {
    if (now.test.marks.includes("only") && !now.partner?.test.marks.includes("only")) note("only", now);
  }
  return [...found, ...loosenedConfig(changes)];
}

function runs({ test }: PlacedTest): boolean {
  return !test.marks.includes("skipped");
}

function gainOf(now: PlacedTest): Gain[] {
  const was = now.partner;
  if (!runs(now)) return [];

  const assertions = missingFrom(was?.assertions ?? [], now.assertions);
  const terms = new Set(assertions.filter(({ isWeak }) => !isWeak).flatMap((assertion) => assertion.terms));

  const takesValues =
    now.test.loops > 0 || now.assertions.length > now.test.assertions.length || callsNewHelper(was, now);
  const given = [...now.terms, ...now.outline.terms];
  const hasNewValues = !was || given.some((term) => !was.terms.has(term) && !was.fileTerms.has(term));
  if (takesValues && (hasNewValues || assertions.length > 0)) for (const term of given) terms.add(term);

  return terms.size > 0 || assertions.length > 0 ? [{ keys: new Set(assertions.map(keyOf)), terms }] : [];
}

/** A test with no partner may have been split, merged into another, or made a row of a table. */
function hasMoved(was: PlacedTest, gains: readonly Gain[]): boolean {
  const { assertions, terms } = was.test;
  if (assertions.length === 0) return gains.some((gain) => shareOf(terms, gain.terms) >= MOVED);

  return assertions.filter((assertion) => isKept(assertion, gains)).length > assertions.length / 2;
}

function hasLostAssertions(was: PlacedTest, now: PlacedTest, gains: readonly Gain[]): boolean {
  const strong = ({ assertions }: PlacedTest): number => assertions.filter(({ isWeak }) => !isWeak).length;
  const fewer = Math.max(strong(was) - strong(now), was.assertions.length - now.assertions.length);
  if (callsNewHelper(was, now)) return false;

  if (fewer <= 0) return was.outsideCalls.some((name) => ASSERTS_BY_NAME.test(name)) && assertsNothing(now);
  if (now.test.loops > was.test.loops && strong(now) > 0) return false;

  // Those that were only rewritten do not count: as many as the test has gained.
  const lost = missingFrom(now.assertions, was.assertions).filter((assertion) => !isKept(assertion, gains));
  const rewritten = missingFrom(was.assertions, now.assertions).filter(({ isWeak }) => !isWeak);
  return lost.length > rewritten.length;
}

function assertsNothing({ assertions, outsideCalls }: PlacedTest): boolean {
  return assertions.length === 0 && !outsideCalls.some((name) => ASSERTS_BY_NAME.test(name));
}

/** A helper in a file that did not change cannot be seen, so its name or its module must vouch for it. */
function callsNewHelper(was: PlacedTest | undefined, now: PlacedTest): boolean {
  const isHelper = (name: string): boolean => ASSERTS_BY_NAME.test(name) || now.outline.imports.includes(name);
  const isNew = (name: string): boolean => !was?.outsideCalls.includes(name) && !was?.test.calls.includes(name);

  return now.outsideCalls.some((name) => isHelper(name) && isNew(name));
}

function isKept(assertion: Assertion, gains: readonly Gain[]): boolean {
  const key = keyOf(assertion);

  return gains.some((gain) => shareOf(assertion.terms, gain.terms) >= MOVED || gain.keys.has(key));
}

function keyOf({ terms }: Assertion): string {
  return terms.join();
}

/** The assertions that `others` lacks, counting repeats. */
function missingFrom(others: readonly Assertion[], assertions: readonly Assertion[]): Assertion[] {
  const counts = new Map<string, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);

  return assertions.filter((assertion) => {
    const key = keyOf(assertion);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}
