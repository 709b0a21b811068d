import { type AnchoredRule, searchLines } from "@idumb/core";
import type { Place } from "../gate/call.js";
import { pathMatch } from "./matching.js";

const OWN_FILE = /(^|\/)\.(git|idumb)\//;
/** Rules, tasks and plans have to be able to name what is forbidden. */
const ABOUT_THE_WORK = /(^|\/)(AGENTS|CLAUDE|TODO)\.md$|^\.opencode\/(specs|plans?)\//i;
/** What a formatter changes. */
const LAYOUT = /[\s'"`;,]+/g;

/** A file before and after a change. One that is not there is empty. */
export interface TextChange {
  path: string;
  before: string;
  after: string;
  /** As last committed. A line that was taken out by one call and is put in by the next is no new breach. */
  committed?: string | undefined;
}

export interface ForbiddenLine {
  rule: AnchoredRule;
  pattern: string;
  path: string;
  line: string;
}

/** Whether a rule forbids any content in this file. */
export function coversContent(rule: AnchoredRule, path: string, place: Place): boolean {
  if (!rule.denyContent?.length || OWN_FILE.test(path) || path === rule.anchor.source?.file) return false;
  if (rule.in?.length) return pathMatch(rule, rule.in, path, place) !== undefined;

  return !ABOUT_THE_WORK.test(path) && pathMatch(rule, ["**"], path, place) !== undefined;
}

/**
 * The first forbidden line that each file gains, for each pattern. A line that was there is not gained, even if it has
 * moved, also from another of these files, or is laid out differently. `onIncomplete` is told of a pattern that is not
 * valid or too slow.
 */
export function forbiddenLines(
  rules: readonly AnchoredRule[],
  changes: readonly TextChange[],
  place: Place,
  onIncomplete?: (pattern: string) => void,
): ForbiddenLine[] {
  const split = new Map<string, string[]>();

  const matchesIn = (pattern: string, text: string): string[] => {
    const lines = split.get(text) ?? linesOf(text);
    split.set(text, lines);

    const { matches, isIncomplete } = searchLines(pattern, lines);
    if (isIncomplete) onIncomplete?.(pattern);
    return matches.map((position) => lines[position] ?? "");
  };

  return rules.flatMap((rule) => {
    const covered = changes.filter(({ path }) => coversContent(rule, path, place));

    return (rule.denyContent ?? []).flatMap((pattern) =>
      gainedLines(covered, (text) => matchesIn(pattern, text)).map((found) => ({ rule, pattern, ...found })),
    );
  });
}

function gainedLines(
  changes: readonly TextChange[],
  matchesIn: (text: string) => string[],
): Pick<ForbiddenLine, "path" | "line">[] {
  const files = changes.map((change) => ({ ...change, now: matchesIn(change.after) }));
  if (files.every(({ now }) => now.length === 0)) return [];

  const compared = files.map(({ path, before, after, committed = "", now }) => {
    const earlier = matchesIn(before);
    const isOnlyReformatted = now.length <= earlier.length && withoutLayout(before) === withoutLayout(after);
    if (isOnlyReformatted) return { path, gained: [], lost: [] };

    const takenOutEarlier = subtract(matchesIn(committed), tally(earlier));
    const gained = subtract(now, tally([...earlier, ...takenOutEarlier]));
    return { path, gained, lost: subtract(earlier, tally(now)) };
  });

  const moved = tally(compared.flatMap(({ lost }) => lost));
  return compared.flatMap(({ path, gained }) => {
    const [line] = subtract(gained, moved);
    return line === undefined ? [] : { path, line };
  });
}

function linesOf(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);

  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

function withoutLayout(text: string): string {
  return text.replace(LAYOUT, "");
}

function tally(lines: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();

  for (const key of lines.map(withoutLayout)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return counts;
}

/** The lines that `counts` has no match for. It uses the counts up. */
function subtract(lines: readonly string[], counts: Map<string, number>): string[] {
  return lines.filter((line) => {
    const key = withoutLayout(line);
    const left = counts.get(key) ?? 0;

    counts.set(key, left - 1);
    return left <= 0;
  });
}
