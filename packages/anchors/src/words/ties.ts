import { findAmendments } from "./amendments.js";
import { holdsWork, isGoAhead } from "./filler.js";
import type { Sentence } from "./meaning.js";

const LOOK_BACK = 40;

/** What "scratch that" may mean: the last sentence with a subject, and the rules that lead up to it in its message. */
function antecedentsOf(retraction: Sentence, sentences: readonly Sentence[]): Sentence[] {
  const before = sentences.slice(Math.max(0, retraction.at - LOOK_BACK), retraction.at);
  const last = before.findLast(({ terms }) => terms.length > 0) ?? before.at(-1);
  if (last === undefined) return [];
  if (last.message === retraction.message && last.rule > 0) return [last];
  return [last, ...before.filter(({ message, rule }) => message === last.message && rule > 0)];
}

/** The rules that a correction may overrule though it shares no word with them, as "no, tabs" does "Use spaces". */
function rulesJustBefore(correction: Sentence, sentences: readonly Sentence[]): Sentence[] {
  const before = sentences.slice(Math.max(0, correction.at - LOOK_BACK), correction.at);
  return before.filter(({ message, rule }) => message === correction.message - 1 && rule > 0);
}

/** Each sentence that holds the work, with the first go-ahead in a later message. */
function releasedHolds(sentences: readonly Sentence[]): [hold: Sentence, goAhead: Sentence][] {
  const pairs: [Sentence, Sentence][] = [];
  let holds: Sentence[] = [];

  for (const sentence of sentences) {
    if (holdsWork(sentence.text)) {
      holds.push(sentence);
    } else if (holds.length > 0 && holds.at(-1)?.message !== sentence.message && isGoAhead(sentence.text)) {
      for (const hold of holds) pairs.push([hold, sentence]);
      holds = [];
    }
  }

  return pairs;
}

/** Returns a function that lists the sentences without which a given one would mislead. */
export function findTies(sentences: readonly Sentence[]): (sentence: Sentence) => readonly Sentence[] {
  const fixed = new Map<Sentence, Sentence[]>();
  const tie = (from: Sentence, to: Sentence): void => {
    fixed.set(from, [...(fixed.get(from) ?? []), to]);
  };
  for (const sentence of sentences) {
    if (sentence.leadIn) {
      tie(sentence, sentence.leadIn);
      if (sentence.at === sentence.leadIn.at + 1) tie(sentence.leadIn, sentence);
    }
    if (sentence.corrects) {
      for (const rule of rulesJustBefore(sentence, sentences)) tie(rule, sentence);
    }
    if (sentence.refersTo !== "previous") continue;
    antecedentsOf(sentence, sentences).forEach((antecedent, i) => {
      tie(antecedent, sentence);
      // Alone, a retraction would seem to be about whatever was kept before it.
      if (i === 0) tie(sentence, antecedent);
    });
  }
  for (const [hold, goAhead] of releasedHolds(sentences)) tie(hold, goAhead);

  const amendmentsOf = findAmendments(sentences);
  const cleanSlate = sentences.findLast(({ refersTo }) => refersTo === "everything");
  const known = new Map<Sentence, Sentence[]>();
  return (sentence) => {
    const ties = known.get(sentence) ?? [
      ...(fixed.get(sentence) ?? []),
      ...(sentence.repeatedAs ? [sentence.repeatedAs] : amendmentsOf(sentence)),
      ...(cleanSlate && cleanSlate.at > sentence.at ? [cleanSlate] : []),
    ];
    known.set(sentence, ties);
    return ties;
  };
}
