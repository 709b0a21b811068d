// Users' regular expressions, in JavaScript's syntax. A leading `(?i)` ignores case.

import { type AST, RegExpParser, visitRegExpAST } from "@eslint-community/regexpp";
import { LRUCache } from "lru-cache";
import { messageOf } from "./errors.js";
import { type Matcher, matcherOf, type Search } from "./patterns/matcher.js";

const MAX_SOURCE_LENGTH = 2000;
/** A search may take this many steps, and some more for each character that it is given. */
const BASE_STEPS = 2_000_000;
const STEPS_PER_CHARACTER = 50;
const PROBE_LENGTH = 200;
const MAX_PROBES = 60;

const IGNORE_CASE = "(?i)";
/** JavaScript takes these for plain letters, so the pattern would quietly mean something else. */
const FOREIGN_SYNTAX = /\[\^?[^[\]]*\[:[a-z]+:\]|(?<!\\)(\\\\)*\\[AZzhQ]/;

interface Compiled {
  tree: AST.Pattern;
  flags: string;
  /** One for each side of a `|`. `literal` is text that each of its matches holds. */
  branches: { matcher: Matcher; literal: string }[];
}

export interface PatternSearch {
  /** The positions of the lines that match. */
  matches: number[];
  /** The pattern is not valid, or was too slow for some line, which then counts as no match. */
  isIncomplete: boolean;
}

/** A pattern, or why it is not valid. */
const compiled = new LRUCache<string, Compiled | string>({ max: 2000, memoMethod: compile });

/** Why a pattern cannot be used, as a clause such as "is too slow: …". Undefined if it can. */
export function patternProblem(source: string): string | undefined {
  const pattern = compiled.memo(source);
  if (typeof pattern === "string") return pattern;

  const isSlow = probesFor(pattern).some((probe) => search(pattern, [probe]).isIncomplete);
  return isSlow ? "is too slow: it can match the same text in very many ways, as (a+)+ can" : undefined;
}

/** Tries a pattern on each line. It never throws, and its cost grows no faster than the text, whatever the pattern. */
export function searchLines(source: string, lines: readonly string[]): PatternSearch {
  const pattern = compiled.memo(source);

  return typeof pattern === "string" ? { matches: [], isIncomplete: true } : search(pattern, lines);
}

/** Whether one line matches. Undefined if the pattern is not valid, or too slow for this line. */
export function matchesPattern(source: string, line: string): boolean | undefined {
  const { matches, isIncomplete } = searchLines(source, [line]);

  return isIncomplete ? undefined : matches.length > 0;
}

function search({ branches, flags }: Compiled, lines: readonly string[]): PatternSearch {
  const found: PatternSearch = { matches: [], isIncomplete: false };
  const state: Search = { characters: [], stepsLeft: BASE_STEPS, captures: new Map() };

  for (const [position, line] of lines.entries()) {
    const folded = flags.includes("i") ? line.toLowerCase() : line;
    const possible = branches.filter(({ literal }) => folded.includes(literal));
    if (possible.length === 0) continue;

    state.characters = flags.includes("u") ? [...line] : line.split("");
    state.stepsLeft += (line.length + 1) * STEPS_PER_CHARACTER;
    try {
      if (possible.some(({ matcher }) => matchesAnywhere(matcher, state))) found.matches.push(position);
    } catch {
      found.isIncomplete = true;
    }
  }
  return found;
}

function matchesAnywhere(matcher: Matcher, state: Search): boolean {
  for (let at = 0; at <= state.characters.length; at++) {
    if (state.captures.size > 0) state.captures.clear();
    if (matcher(state, at)) return true;
  }
  return false;
}

function compile(source: string): Compiled | string {
  if (source.length > MAX_SOURCE_LENGTH) return `is longer than ${MAX_SOURCE_LENGTH} characters`;

  const ignoresCase = source.startsWith(IGNORE_CASE);
  const body = ignoresCase ? source.slice(IGNORE_CASE.length) : source;
  if (body === "") return "is empty";
  if (FOREIGN_SYNTAX.test(body)) return "is not in JavaScript's syntax: write ^, $ and classes such as \\s or [a-z]";

  // Unicode mode refuses needless escapes, which people write all the time, so only a pattern that needs it gets it.
  const unicode = /\\[pPu]\{|[\u{10000}-\u{10FFFF}]/u.test(body);
  const flags = `${ignoresCase ? "i" : ""}${unicode ? "u" : ""}`;

  try {
    const tree = new RegExpParser({ ecmaVersion: 2023 }).parsePattern(body, 0, body.length, { unicode });
    const branches = tree.alternatives.map(({ elements }) => ({
      matcher: matcherOf(withoutLeadingOption(elements), flags),
      literal: ignoresCase ? literalIn(elements).toLowerCase() : literalIn(elements),
    }));
    return { tree, flags, branches };
  } catch (error) {
    return `is not a valid regular expression: ${messageOf(error).split(": ").at(-1)?.toLowerCase()}`;
  }
}

/** A leading `.*` changes no answer, and would be tried again from every position. */
function withoutLeadingOption(elements: AST.Element[]): AST.Element[] {
  const [first, ...rest] = elements;
  const isOption = first?.type === "Quantifier" && first.min === 0 && first.element.type.includes("Character");

  return isOption ? withoutLeadingOption(rest) : elements;
}

/** The longest run of plain ASCII characters. */
function literalIn(elements: readonly AST.Element[]): string {
  const isPlain = (element: AST.Element): element is AST.Character =>
    element.type === "Character" && element.value < 128;
  const text = elements.map((element) => (isPlain(element) ? String.fromCharCode(element.value) : "\0")).join("");

  return text.split("\0").reduce((longest, run) => (run.length > longest.length ? run : longest));
}

/** Lines that nearly match: the pattern's own text up to each repetition, and then what that repeats, many times. */
function probesFor({ tree, branches, flags }: Compiled): string[] {
  const literals = branches.map(({ literal }) => literal).join(" ");
  const probes = new Set<string>();
  let lead = "";

  visitRegExpAST(tree, {
    onAlternativeEnter: (alternative) => {
      if (alternative.parent === tree) lead = "";
    },
    onCharacterEnter: ({ parent, value }) => {
      if (parent.type === "Alternative") lead += String.fromCodePoint(value);
    },
    onQuantifierEnter: ({ element, max }) => {
      if (max <= 1) return;

      for (const unit of [lead, sampleOf(element, flags)].filter(Boolean)) {
        // Without the literal text the line would not be searched at all. It stands apart, so that it ends no match.
        probes.add(`${lead}${unit.repeat(PROBE_LENGTH / unit.length)}\0\n${literals}\n\0`);
      }
      if (element.type.includes("Character")) lead += sampleOf(element, flags);
    },
  });
  return [...probes].slice(0, MAX_PROBES);
}

/** A short text that the element probably matches. */
function sampleOf(element: AST.Element, flags: string): string {
  switch (element.type) {
    case "Character":
      return String.fromCodePoint(element.value);
    case "CharacterClass":
    case "CharacterSet":
      return [..."a0 A_-./", ...element.raw].find((character) => new RegExp(element.raw, flags).test(character)) ?? "";
    case "Quantifier":
      return element.min === 0 && element.max === 1 ? "" : sampleOf(element.element, flags);
    case "Group":
    case "CapturingGroup":
      return element.alternatives[0]?.elements.map((inner) => sampleOf(inner, flags)).join("") ?? "";
    default:
      return "";
  }
}
