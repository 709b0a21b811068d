const MAX_KEPT = 5000;

/** Keeps what a pure function made of each text. Rules are read anew for each call, and their globs seldom change. */
export function memoized<T>(make: (text: string) => T): (text: string) => T {
  const kept = new Map<string, T>();

  return (text) => {
    const known = kept.get(text);
    if (known !== undefined) return known;

    if (kept.size >= MAX_KEPT) kept.clear();
    const made = make(text);
    kept.set(text, made);
    return made;
  };
}
