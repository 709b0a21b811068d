/**
 * The host's kind of pattern: `*` is any text, slashes and spaces included, `?` is one character, and a final ` *`
 * may match nothing. No regular expression is built, so no pattern can make it backtrack for long.
 */
export function matchesWildcard(text: string, pattern: string): boolean {
  if (pattern.endsWith(" *") && matchesWildcard(text, pattern.slice(0, -2))) return true;
  let at = 0;
  let next = 0;
  let star = -1;
  let resume = 0;
  while (at < text.length) {
    if (pattern[next] === "*") {
      if (next === pattern.length - 1) return true;
      star = next++;
      resume = at;
    } else if (pattern[next] === "?" || pattern[next] === text[at]) {
      at++;
      next++;
    } else if (star < 0) return false;
    else {
      next = star + 1;
      at = ++resume;
    }
  }
  return !/[^*]/.test(pattern.slice(next));
}

/** A user's command glob also covers further arguments: `git push` holds for `git push origin main`. */
export function commandPattern(glob: string): string {
  return `${glob.trim().replace(/\s+/g, " ")} *`;
}

export function matchesCommand(spellings: readonly string[], glob: string): boolean {
  const pattern = commandPattern(glob);
  return spellings.some((spelling) => matchesWildcard(spelling, pattern));
}
