export interface Word {
  /** Without its quotes. */
  value: string;
  isQuoted: boolean;
  start: number;
  end: number;
}

/** A quote counts only around a whole word or an option's value, so the one in `don't` is text. */
const WORD = /(--[a-z-]{1,30}=)?(?:"([^"]{0,4000})"|'([^']{0,4000})')(?=\s|$)|\S+/g;

/** Splits what the user typed after a slash command. */
export function wordsOf(line: string): Word[] {
  return [...line.matchAll(WORD)].map((match) => {
    const [whole, option = "", double, single] = match;
    const quoted = double ?? single;

    return {
      value: quoted === undefined ? whole : option + quoted,
      isQuoted: quoted !== undefined && option === "",
      start: match.index,
      end: match.index + whole.length,
    };
  });
}
