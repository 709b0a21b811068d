export interface Token {
  text: string;
  offset: number;
}

// Lean's names admit letters, subscripts, primes, `!` and `?`. Its binders λ, Π and Σ are not letters.
const NAME = /(?![λΠΣ])[\p{L}_](?:(?![λΠΣ])[\p{L}\p{N}_'!?])*|«[^«»\n]*»/uy;
const CHARACTER = /'(?:[^'\\\n]|\\(?:x\w\w|u\w{4}|.))'/uy;
const RAW_OPENING = /r(#*)"/y;
const LINE_COMMENT = /--[^\n]*/y;
const INTERPOLATOR = /^[smf]!$/;

/** The code of a Lean file as dotted names and single symbols, without comments and literals. */
export function* tokensOf(source: string): Generator<Token> {
  /** One entry for each open brace: whether it opened inside an interpolated string. */
  const braces: boolean[] = [];
  let previous = "";
  let at = 0;
  const match = (pattern: RegExp, from = at): string | undefined => {
    pattern.lastIndex = from;
    return pattern.exec(source)?.[0];
  };
  const skipString = (isInterpolated: boolean): void => {
    for (at++; at < source.length; at++) {
      if (source[at] === "\\") at++;
      else if (source[at] === '"') break;
      else if (isInterpolated && source[at] === "{") {
        braces.push(true);
        break;
      }
    }
    at++;
    previous = "";
  };

  while (at < source.length) {
    const character = source.charAt(at);
    const skipped = match(LINE_COMMENT) ?? match(CHARACTER);
    const raw = match(RAW_OPENING);
    if (skipped) at += skipped.length;
    else if (/\s/.test(character)) at++;
    else if (source.startsWith("/-", at)) at = endOfComment(source, at);
    else if (raw) {
      const closing = `"${raw.slice(1, -1)}`;
      const end = source.indexOf(closing, at + raw.length);
      at = end < 0 ? source.length : end + closing.length;
    } else if (character === '"') skipString(INTERPOLATOR.test(previous));
    else if (character === "}" && braces.pop()) skipString(true);
    else {
      if (character === "{") braces.push(false);
      const offset = at;
      let part = match(NAME);
      at += part?.length ?? (source.startsWith("''", at) || source.startsWith("..", at) ? 2 : 1);
      while (part && source[at] === ".") {
        part = match(NAME, at + 1);
        if (part) at += part.length + 1;
      }
      previous = source.slice(offset, at);
      yield { text: previous, offset };
    }
  }
}

function endOfComment(source: string, start: number): number {
  let depth = 1;
  // The third character belongs to the opening, as in `/--` and `/-!`.
  let at = start + 3;
  while (depth > 0 && at < source.length) {
    const step = source.startsWith("/-", at) ? 1 : source.startsWith("-/", at) ? -1 : 0;
    depth += step;
    at += step === 0 ? 1 : 2;
  }
  return at;
}
