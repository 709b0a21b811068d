const UNSPACED_PAIRS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]/gu;
const UNSPACED_ALPHABETS = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;

/** Scripts without spaces are estimated: two characters a word in Chinese and Japanese, five in Thai and its kin. */
export function countWords(text: string): number {
  const pairs = text.match(UNSPACED_PAIRS)?.length ?? 0;
  const letters = text.match(UNSPACED_ALPHABETS)?.length ?? 0;
  const spaced = text
    .replace(UNSPACED_PAIRS, " ")
    .replace(UNSPACED_ALPHABETS, " ")
    .split(/[\s|]+/);
  return spaced.filter((word) => /[\p{L}\p{N}]/u.test(word)).length + Math.ceil(pairs / 2 + letters / 5);
}
