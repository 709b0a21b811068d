/** Grammar and cue words: sharing them says nothing about the subject. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  `a an the and or but so if when then than to of in on at by for from with about into as is are was were be been am it its
  this that these those there here i me my we us our you your they them s t m d re ve ll do does did don doesn isn not no never
  always must should can may could would will have has had please just also only now again ever any all some more anymore
  longer use using make sure keep avoid stop prefer fine ok okay go ahead feel free allowed actually instead forget ignore
  scratch said what wait oh hmm sorry yes thanks done de la el le les en que los die der das und не на`.split(/\s+/),
);
const TOKEN =
  /[\u3400-\u9fff\u30a0-\u30ff\uac00-\ud7af\u0e00-\u0e7f]+|[a-z\d\u00c0-\u0604\u0620-\u06d3\u0900-\u0963\u0966-\u0dff\u10a0-\u10ff\u1e00-\u1fff]+/g;
const UNSPACED = /^[\u30a0-\ud7af\u0e00-\u0e7f]/;

function stem(word: string): string {
  if (word.length < 4) return word;
  if (/[а-я]/.test(word)) return word.slice(0, Math.max(3, Math.min(5, word.length - 2)));
  const root = /ie[sd]$/.test(word) ? `${word.slice(0, -3)}y` : word.replace(/(?<=...)(?:ing|ed|es|(?<!s)s|e)$/, "");
  return /([a-z])\1$/.test(root) ? root.slice(0, -1) : root;
}

/**
 * The distinct content words of a sentence, lightly stemmed. Scripts without spaces give pairs of characters.
 * `stems` is a cache to share between calls.
 */
export function termsOf(sentence: string, stems: Map<string, string>): string[] {
  const terms = new Set<string>();
  for (const word of sentence.toLowerCase().match(TOKEN) ?? []) {
    if (STOP_WORDS.has(word)) continue;
    if (UNSPACED.test(word)) {
      for (let i = 0; i === 0 || i < word.length - 1; i++) terms.add(word.slice(i, i + 2));
      continue;
    }
    let term = stems.get(word);
    if (term === undefined) {
      term = stem(word);
      stems.set(word, term);
    }
    terms.add(term);
  }
  return [...terms];
}
