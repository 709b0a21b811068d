import type { Field } from "./fields.js";
import type { Line } from "./lines.js";

const MAX_RANGE = 100;
const REFERENCE = /^(?:tasks? ?)?#?(\d{1,15})(?: ?(?:-|–|\.\.|to|through) ?(?:task )?#?(\d{1,15}))?(.*)$/i;

export const holdsDependencies = (field: Field): boolean => /^(?:dependenc(?:y|ies)|depends on)$/.test(field.key);

/** Those that one line of the list under the field names. */
export function dependenciesOn(item: Line): number[] {
  return item.isHidden ? [] : dependenciesIn(item.text.replace(/^\s*[-*+]\s/, ""));
}

/** Reads "Task 40 (done), #41 and 43-45". A number in a date, a remark or prose is no dependency. */
export function dependenciesIn(written: string): number[] {
  const text = written
    .replace(/\([^()]*\)/g, " ")
    .replace(/\b\d{4}-\d\d-\d\d|\b\d{1,4}[/.]\d\d?[/.]\d{2,4}/g, "date")
    .replace(/\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6} \d\d?, \d{4}/gi, "date")
    .replace(/[*`[\]]/g, "")
    .replace(/\s+/g, " ")
    .trim();
  if (/^(?:none|n\/a)\b/i.test(text)) return [];
  const numbers = new Set<number>();
  let isProse = false;
  for (const part of text.split(/[,;&+]|\band\b/i)) {
    const item = part.trim();
    const start = item.search(/\btasks? ?#?\d|(?<!(?:pr|issue) ?)#\d/i);
    const [, first, last = first, rest = ""] = REFERENCE.exec(item.slice(Math.max(start, 0))) ?? [];
    const isBare = !isProse && /^(?:\.?$| ?[:✅]| [-–—] |( #?\d+)+$)/u.test(rest.slice(0, 500));
    if (first === undefined || /^\.?\d/.test(rest) || (start < 0 && !isBare)) {
      // The 3 of "Phases 2, 3" continues the prose.
      if (item !== "") isProse = /\d$/.test(item);
      continue;
    }
    isProse = false;
    const [from, to] = [Number(first), Number(last)];
    if (to < from || to - from > MAX_RANGE) numbers.add(from).add(to);
    else for (let number = from; number <= to; number++) numbers.add(number);
    if (/^[ #\d]+$/.test(rest)) for (const number of rest.match(/\d+/g) ?? []) numbers.add(Number(number));
  }
  return [...numbers];
}
