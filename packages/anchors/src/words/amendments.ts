import type { Sentence } from "./meaning.js";

/** Index entries that one class of sentences may visit in all, which keeps pairing near-linear. */
const WORK = 1_500_000;
const MIN_REACH = 8;
/** Per sentence, so that chatter on a rule's subject cannot make the rule too big to keep. */
const MOST = { liftings: 4, mentions: 1, restatements: 2 };

type Index = Map<string, Sentence[]>;
type Match = [later: Sentence, shared: number];

function indexByTerm(sentences: readonly Sentence[]): Index {
  const index: Index = new Map();
  for (const sentence of sentences) {
    for (const term of sentence.terms) {
      const holders = index.get(term);
      if (holders) holders.push(sentence);
      else index.set(term, [sentence]);
    }
  }
  return index;
}

/** Later sentences with terms of `sentence`, best first, from the newest `reach` holders of each term. */
function matches(index: Index, sentence: Sentence, reach: number): Match[] {
  const shared = new Map<Sentence, number>();
  for (const term of sentence.terms) {
    for (const later of index.get(term)?.slice(-reach) ?? []) {
      if (later.at > sentence.at) shared.set(later, (shared.get(later) ?? 0) + 1);
    }
  }
  return [...shared].sort(([a, m], [b, n]) => n - m || b.lift - a.lift || b.at - a.at);
}

function reachFor(sentences: readonly Sentence[]): number {
  return Math.max(MIN_REACH, Math.floor(WORK / sentences.reduce((sum, { terms }) => sum + terms.length, 1)));
}

/** Returns a function that finds the later sentences that may lift or change a given one. */
export function findAmendments(sentences: readonly Sentence[]): (sentence: Sentence) => Sentence[] {
  const distinct = sentences.filter(({ repeatedAs }) => repeatedAs === undefined);
  const liftings = indexByTerm(distinct.filter(({ lift }) => lift > 0));
  const others = indexByTerm(distinct.filter(({ lift }) => lift === 0));
  const ruleReach = reachFor(distinct.filter(({ rule }) => rule === 2));

  return (sentence) => {
    const reach = sentence.rule === 2 ? ruleReach : MIN_REACH;
    const isClose = ([later, shared]: Match): boolean =>
      shared * 2 > sentence.terms.length || (shared > 1 && shared * 2 > later.terms.length);
    const found: Sentence[] = [];
    const uncovered = new Set(sentence.terms);
    const room = { ...MOST };
    for (const match of matches(liftings, sentence, reach)) {
      const [later, shared] = match;
      const kind = shared > 1 || later.lift === 2 || isClose(match) ? "liftings" : "mentions";
      // A rule that names several things can be lifted one thing at a time.
      const liftsAnotherPart = later.lift === 2 && later.terms.some((term) => uncovered.has(term));
      if (room[kind]-- <= 0 && !liftsAnotherPart) continue;
      found.push(later);
      for (const term of later.terms) uncovered.delete(term);
    }
    // With no cue to go by, the lifting is likeliest the closest match, the tersest or the newest.
    const close = matches(others, sentence, reach)
      .filter(isClose)
      .map(([later]) => later);
    const tersest = close.toSorted((a, b) => a.terms.length - b.terms.length).slice(0, 1);
    const newest = close.toSorted((a, b) => b.at - a.at).slice(0, 1);
    return [...found, ...close.slice(0, MOST.restatements), ...tersest, ...newest];
  };
}
