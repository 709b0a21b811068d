// Reads what a reply claims about tests, the build and types. In doubt, a phrase is no claim.

import { statementsIn } from "./statements.js";
import {
  CLAIMS,
  CLAUSE_START,
  type ClaimKind,
  DENIAL_BEFORE,
  ELSEWHERE,
  EMBEDDING,
  EXCEPTION,
  FAILURE,
  HEDGE_AFTER,
  HEDGE_BEFORE,
  NO_FAILURE,
  NOT_RUN,
  PLAIN_QUALIFIER,
  PREAMBLE,
  plainWords,
  REPORT_END,
  STILL_OPEN,
  SUBJECTS,
  WHOLE_SUITE,
} from "./wording.js";

export interface Claim {
  kind: ClaimKind;
  /** `part`: it names some tests. `whole`: it insists on the whole suite. `plain`: it could mean either. */
  scope: "part" | "plain" | "whole";
  /** The sentence, as it was written. */
  quote: string;
}

/** Results stand at a reply's start or its end, so the middle of a longer one is not searched. */
const MAX_STATEMENTS = 600;
const CLAUSE_END = /; |,? but |, however,? /;
/** These phrases have their subject before them, or open a clause themselves. */
const OWN_CLAUSE = /^(?:pass|builds (?:cleanly|successfully)$|[,:—–✓-])/u;
const KINDS = Object.keys(CLAIMS) as ClaimKind[];
const MENTIONS = Object.entries(SUBJECTS).map(([kind, subject]) => ({
  kind: kind as ClaimKind,
  pattern: new RegExp(`\\b${subject}\\b`),
}));

/** The claims that a check passes now. A reply that owns up to a failure, or to no run, claims nothing of that check. */
export function claimsIn(reply: string): Claim[] {
  const all = statementsIn(reply);
  const read = all.length > MAX_STATEMENTS ? all.toSpliced(MAX_STATEMENTS / 2, all.length - MAX_STATEMENTS) : all;
  const statements = read.map((quote) => ({ quote, words: plainWords(quote) }));

  const claims = statements.flatMap(({ quote, words }) => {
    if (/\?\W*$/.test(words)) return [];
    return words.split(CLAUSE_END).flatMap((clause) => claimsOfClause(clause, quote));
  });
  if (claims.length === 0) return [];

  // What failed in the past tense, before the first claim, is the story of the fix.
  const firstClaim = read.indexOf(claims[0]?.quote ?? "");
  const current = statements.filter(({ words }, at) => at >= firstClaim || !/^[^\d]*\bfailed\b/.test(words));

  const admitted = new Set(current.flatMap(({ words }) => admissionsIn(words)));
  return claims.filter(({ kind }) => (kind === "any" ? admitted.size === 0 : !admitted.has(kind)));
}

function claimsOfClause(clause: string, quote: string): Claim[] {
  if (ELSEWHERE.test(clause)) return [];

  return KINDS.flatMap((kind) => {
    const matches = CLAIMS[kind].flatMap((pattern) => [...clause.matchAll(pattern)]);
    const match = matches.find((found) => isAsserted(clause, found));

    return match ? [{ kind, scope: kind === "test" ? scopeOf(clause, match) : "plain", quote }] : [];
  });
}

function isAsserted(clause: string, { 0: phrase, index }: RegExpExecArray): boolean {
  const before = clause.slice(0, index).replace(PREAMBLE, "");
  const after = clause.slice(index + phrase.length);
  // "It returns early when the list is empty, and all tests pass" has a condition that ends at the comma.
  const lead = before.split(/, and | [—–] /).at(-1) ?? "";
  const isInstruction = /^(?:then |now |just )?(?:run|re-run|check|make|get|keep|add|write|wait)\b(?!:)/.test(before);

  if (isInstruction || HEDGE_BEFORE.test(lead) || DENIAL_BEFORE.test(lead)) return false;
  if (/\w$/.test(phrase) && !REPORT_END.test(after)) return false;

  const opening = lead.split(CLAUSE_START).at(-1) ?? "";
  if (!OWN_CLAUSE.test(phrase) && EMBEDDING.test(opening)) return false;

  return !HEDGE_AFTER.test(after) && !HEDGE_BEFORE.test(phrase.replace(/\([^()]*\)/, ""));
}

function scopeOf(clause: string, { 0: phrase, index }: RegExpExecArray): Claim["scope"] {
  if (WHOLE_SUITE.test(clause)) return "whole";

  const before = clause.slice(0, index).trim().split(" ");
  const qualifier = before.findLast((word) => !/^(?:\d+|unit)$/.test(word)) ?? "";
  const isSingle = /^test (?!suite|cases|run|result|files)/.test(phrase) && /^(?:the|my|your)$/.test(qualifier);
  const namesPlace = /^\w+ (?:in|for|under|i|that) /.test(phrase);

  return isSingle || namesPlace || !PLAIN_QUALIFIER.test(qualifier) ? "part" : "plain";
}

/** The checks of which a sentence says that they fail, or were not run. */
function admissionsIn(words: string): ClaimKind[] {
  const clauses = words.split(/[;,] | but /);

  return clauses.flatMap((clause) => {
    const isDenied = /\b(?:no|0|zero)\b/.test(clause);
    const fails = (FAILURE.test(clause) && !NO_FAILURE.test(clause)) || (STILL_OPEN.test(clause) && !isDenied);
    const isQualified = EXCEPTION.test(clause) || NOT_RUN.test(clause) || isPartialCount(clause);
    if (!fails && !isQualified) return [];

    const named = kindsNamedIn(clause);
    if (named.length > 0) return named;

    // "3 still fail" means tests, also in a sentence of its own.
    const isOfTests = fails && (STILL_OPEN.test(clause) || /\b(?:\d+|one|two|three) (?:\w+ )?fail/.test(clause));
    const isOfAll = NOT_RUN.test(clause) && /\b(?:them|it|anything|this|these)\b/.test(clause);
    if (isOfAll) return KINDS;
    return isOfTests ? ["test"] : kindsNamedIn(words);
  });
}

function kindsNamedIn(words: string): ClaimKind[] {
  return MENTIONS.filter(({ pattern }) => pattern.test(words)).map(({ kind }) => kind);
}

/** As in "40 of 42 tests pass". */
function isPartialCount(clause: string): boolean {
  const [, passed, total] = /\b(\d+) ?(?:\/|of|out of) ?(?:the )?(\d+)\b/.exec(clause) ?? [];
  return Number(passed) < Number(total);
}

/** Whether text ends as it does before a tool call: with a colon, or by announcing the next step. */
export function leadsToCall(text: string): boolean {
  const end = text.trim().slice(-400);
  const last = plainWords(end.split(/\n|(?<=[.!?]) /).at(-1) ?? "");
  if (/\b(?:let me know|if you|wait|stop|leave|you|your)\b|\?$/.test(last)) return false;

  return /(?::|\.\.\.|…)$|\b(?:let me|let's|i'll|i will|i'm going to|i need to)\b|^(?:now|next),? (?:for|to|\w+ing)\b/.test(
    last,
  );
}
