const TOKEN = /\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|./gs;
const CLASSES: Record<string, string> = {
  digit: "0-9",
  alpha: "a-zA-Z",
  alnum: "a-zA-Z0-9",
  upper: "A-Z",
  lower: "a-z",
  space: " \t",
};

function isInSet(letter: string, bracket: string): boolean {
  const isNegated = /^\[[!^]/.test(bracket);
  const set = bracket.slice(isNegated ? 2 : 1, -1).replace(/\[:(\w+):\]/g, (_, name: string) => CLASSES[name] ?? "");
  const ranges = [...set.matchAll(/(.)(?:-(.))?/gs)];

  return ranges.some(([, from = "", to = from]) => from <= letter && letter <= to) !== isNegated;
}

function fits(letter: string, token: string): boolean {
  if (token.length > 2) return isInSet(letter, token);
  return token === "?" || token.at(-1) === letter;
}

/**
 * Makes a test of a pattern as `fnmatch` reads it with no flags: `*` also takes `/` and a leading dot.
 * It goes back only to the last `*`, so no pattern can make it slow.
 */
export function nameMatcher(pattern: string, ignoresCase = false): (text: string) => boolean {
  const fold = (text: string): string => (ignoresCase ? text.toLowerCase() : text);
  const tokens = fold(pattern).match(TOKEN) ?? [];

  return (given) => {
    const text = fold(given);
    let next = 0;
    let star = -1;
    let resume = 0;

    for (let at = 0; at < text.length; ) {
      const token = tokens[next];
      if (token === "*") {
        star = next++;
        resume = at;
      } else if (token !== undefined && fits(text.charAt(at), token)) {
        next++;
        at++;
      } else if (star < 0) {
        return false;
      } else {
        next = star + 1;
        at = ++resume;
      }
    }
    return tokens.slice(next).every((token) => token === "*");
  };
}

export function matchesName(text: string, pattern: string): boolean {
  return nameMatcher(pattern)(text);
}
