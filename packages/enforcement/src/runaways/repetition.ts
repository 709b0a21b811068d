/** What is kept of one streamed text, to see whether it repeats itself. Its size is bounded. */
export interface StreamedText {
  /** The end of the text at the last look, with each run of white space as one space. */
  tail: string;
  /** What has come since. */
  unread: string;
  isInFence: boolean;
  /** The backticks that the text read so far ends in, since a fence can be split between two looks. */
  backticks: number;
}

/** The words that a text ends in, over and over. */
export interface Repetition {
  words: string;
  times: number;
}

const LOOK_EVERY_CHARS = 1000;
const MIN_TIMES = 8;
const PROSE_CHARS = 6000;
/** Real files and tables hold long runs of equal rows, such as zeros, so they get far more room. */
const DATA_CHARS = 32_000;
const PROSE_SHARE = 0.85;

export function newStreamedText(): StreamedText {
  return { tail: "", unread: "", isInFence: false, backticks: 0 };
}

/**
 * Adds a piece to `text`, and gives the repetition that it now ends in, if any. Only exact repeats count, so rows that
 * differ in one character never do. A bounded tail is read once in 1,000 characters, whatever the text's length.
 */
export function addPiece(text: StreamedText, piece: string): Repetition | undefined {
  text.unread += piece;
  if (text.unread.length < LOOK_EVERY_CHARS) return undefined;

  followFences(text);
  const added = text.unread.replace(/\s+/g, " ");
  const isOneGap = text.tail.endsWith(" ") && added.startsWith(" ");
  // Nothing but white space must still fill the tail, or a model that sends only line breaks would never be stopped.
  const kept = added === " " ? " ".repeat(text.unread.length) : added.slice(isOneGap ? 1 : 0);

  text.tail = (text.tail + kept).slice(-DATA_CHARS);
  text.unread = "";
  return repetitionIn(text);
}

function followFences(text: StreamedText): void {
  for (const character of text.unread) {
    text.backticks = character === "`" ? text.backticks + 1 : 0;
    if (text.backticks === 3) text.isInFence = !text.isInFence;
  }
}

function repetitionIn({ tail, isInFence }: StreamedText): Repetition | undefined {
  const { length, period } = repeatingEnd(tail);
  if (length < PROSE_CHARS) return undefined;

  const words = tail.slice(tail.length - length).slice(0, period);
  const isEndless = length >= DATA_CHARS || (!isInFence && isProse(words));
  return isEndless ? { words: words.trim(), times: Math.floor(length / period) } : undefined;
}

/** The longest end of `text` that is one stretch at least `MIN_TIMES` over: Knuth-Morris-Pratt, from the back. */
function repeatingEnd(text: string): { length: number; period: number } {
  const fromEnd = (at: number): number => text.charCodeAt(text.length - 1 - at);
  const borders = new Uint16Array(text.length);
  let longest = { length: 0, period: 1 };
  let border = 0;

  for (let at = 1; at < text.length; at++) {
    while (border > 0 && fromEnd(at) !== fromEnd(border)) border = borders[border - 1] ?? 0;
    if (fromEnd(at) === fromEnd(border)) border++;
    borders[at] = border;

    const length = at + 1;
    const period = length - border;
    if (length >= period * MIN_TIMES) longest = { length, period };
  }
  return longest;
}

/** Mostly words and the marks of a sentence, with nothing that parts the cells of a row. */
function isProse(words: string): boolean {
  const isRow = /[|{}]|,[a-z\d"]/i.test(words);
  const hasWords = new Set(words.match(/\p{L}/gu)).size > 1;
  const ofSentences = words.replace(/[^\p{L}\p{M} .,!?'’。，、！？]/gu, "");

  return hasWords && !isRow && ofSentences.length >= words.length * PROSE_SHARE;
}
