/** A stretch of text that is secret. It never spans lines, so masking keeps a file's line numbers. */
export interface SecretSpan {
  start: number;
  end: number;
  /** What the mask calls it: the variable's name, or the kind of token. */
  name: string;
}

const MASK = /\[SECRET_HIDDEN:[\w.-]{1,100}\]/g;

export function maskFor(name: string): string {
  return `[SECRET_HIDDEN:${name.replace(/[^\w.-]/g, "_").slice(-100)}]`;
}

/** The masks in a text, each once. */
export function masksIn(text: string): string[] {
  return [...new Set(text.match(MASK))];
}

/** `spans` are in order, and do not overlap. */
export function applyMasks(text: string, spans: readonly SecretSpan[], mask = maskFor): string {
  let masked = "";
  let at = 0;

  for (const { start, end, name } of spans) {
    masked += text.slice(at, start) + mask(name);
    at = end;
  }
  return masked + text.slice(at);
}

/** Puts values in the place of the masks that `values` has. */
export function removeMasks(text: string, values: Readonly<Record<string, string>>): string {
  return text.replace(MASK, (mask) => values[mask] ?? mask);
}

/** Sorts spans and joins those that overlap. One that lies within a mask is dropped, so masking twice changes nothing. */
export function tidySpans(text: string, spans: readonly SecretSpan[]): SecretSpan[] {
  if (spans.length === 0) return [];

  const masks = [...text.matchAll(MASK)].map(({ 0: mask, index }) => ({ start: index, end: index + mask.length }));
  const joined: SecretSpan[] = [];
  let next = 0;

  for (const { start, end, name } of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    while ((masks[next]?.end ?? Infinity) <= start) next++;
    const mask = masks[next];
    if (mask && mask.start <= start && end <= mask.end) continue;

    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end, name });
  }
  return joined;
}
