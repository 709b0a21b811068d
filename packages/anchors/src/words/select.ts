import { isFiller } from "./filler.js";
import type { Sentence } from "./meaning.js";
import { costOf } from "./render.js";
import { findTies } from "./ties.js";

/** A larger web of ties is left out whole, which bounds the cost of trying one. */
const MAX_GROUP = 200;
/** An opening sentence up to this long is not crowded out by corrections, which mean little without it. */
const SHORT_REQUEST = 300;

/** Oldest, newest, second oldest…: neither the first rules nor the latest can be crowded out by the others. */
function fromBothEnds(sentences: readonly Sentence[]): Sentence[] {
  return sentences.flatMap((_, i) => sentences.at(i % 2 === 0 ? i / 2 : -(i + 1) / 2) ?? []);
}

/** One from each list in turn, so that a long list cannot crowd out the other. */
function inTurns(first: readonly Sentence[], second: readonly Sentence[]): Sentence[] {
  const longer = first.length > second.length ? first : second;
  return longer.flatMap((_, i) => [first[i] ?? [], second[i] ?? []].flat());
}

function byPriority(sentences: readonly Sentence[]): Sentence[] {
  const opening = sentences.filter(({ message }) => message === sentences[0]?.message);
  const rules = sentences.filter(({ rule }) => rule === 2);
  const corrections = sentences.filter(({ rule, corrects }) => corrects && rule < 2);
  const request = opening.slice(0, 1).filter(({ text }) => corrections.length > 0 && text.length <= SHORT_REQUEST);

  return [
    ...inTurns(fromBothEnds(rules), [...request, ...corrections.toReversed()]),
    ...sentences.filter(({ lift }) => lift === 2).reverse(),
    // Weak cues are mostly chatter, and there can be enough of it to bury the request.
    ...opening.slice(0, 1),
    ...fromBothEnds(sentences.filter(({ rule }) => rule === 1)),
    ...opening,
    ...sentences.filter(({ text }) => !isFiller(text)).reverse(),
  ];
}

/** The sentences to keep in `room` characters, oldest first. Each comes with all it is tied to, or not at all. */
export function select(sentences: readonly Sentence[], room: number): Sentence[] {
  const tiesOf = findTies(sentences);
  const kept = new Set<Sentence>();
  const refused = new Set<Sentence>();
  let left = room;

  const tryToKeep = (first: Sentence): boolean => {
    const group = new Set([first]);
    let cost = 0;
    for (const member of group) {
      const previous = sentences[member.at - 1];
      cost += costOf(member, previous && (kept.has(previous) || group.has(previous)) ? previous : undefined);
      if (cost > left || refused.has(member) || group.size > MAX_GROUP) return false;
      for (const tied of tiesOf(member)) if (!kept.has(tied)) group.add(tied);
    }
    for (const member of group) kept.add(member);
    left -= cost;
    return true;
  };

  for (const candidate of byPriority(sentences)) {
    const sentence = candidate.repeatedAs ?? candidate;
    if (!kept.has(sentence) && !refused.has(sentence) && !tryToKeep(sentence)) refused.add(sentence);
  }
  return sentences.filter((sentence) => kept.has(sentence));
}
