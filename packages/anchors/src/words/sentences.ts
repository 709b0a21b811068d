const LINE_BREAK = /\r\n|[\n\r\v\f\u0085\u2028\u2029]/;
/** Inline code and short quotations are matched only to be stepped over. */
const STOP = /`[^`]{1,400}`|"[^"]{0,200}[^".!?]"|[「『][^」』]{1,80}[」』]|([.!?…؟۔।॥։።。！？｡]+)["'”’»)\]」』）*_]*/g;
const NEEDS_NO_SPACE = /[。！？｡]/;
const ABBREVIATION = /(?:^|[\s(])(?:(?:\p{L}\.){1,3}\p{L}|vs|cf|mrs?|ms|dr|approx|incl|excl|esp|fig|bzw|напр)$/iu;
const LIST_MARKER = /^\s*(?:[-*+•–]\s|[・●]|\(?(?:\d{1,3}|[a-z])[.)]\s|\d{1,3}[、）])\s*(?:\[[ x]\]\s)?/;

export function linesOf(text: string): string[] {
  return text.split(LINE_BREAK);
}

/** The bullet or number that opens a list item, with its indentation; "" for any other line. */
export function listMarkerOf(line: string): string {
  return LIST_MARKER.exec(line.slice(0, 60))?.[0] ?? "";
}

function endsSentence(line: string, stop: string, start: number, end: number): boolean {
  if (NEEDS_NO_SPACE.test(stop)) return true;
  if (!/\s/.test(line.charAt(end))) return false;
  const before = line.slice(Math.max(0, start - 12), start);
  const lowerCaseFollows = /^\s+\p{Ll}/u.test(line.slice(end, end + 8));
  const mayGoOn = /\.\.|…|^[.!?]+["”)]/.test(line.slice(start, end)) || /(?:\betc|\s)$/.test(before);
  return !(mayGoOn && lowerCaseFollows) && !(stop === "." && ABBREVIATION.test(before));
}

/** Cuts one line into sentences. Each keeps the space before it, so that joining them restores the line. */
export function splitLine(line: string): string[] {
  const pieces: string[] = [];
  const markerLength = listMarkerOf(line).length;
  let from = 0;
  for (const { 0: whole, 1: stop, index } of line.matchAll(STOP)) {
    const end = index + whole.length;
    if (stop === undefined || index < markerLength || !endsSentence(line, stop, index, end)) continue;
    pieces.push(line.slice(from, end));
    from = end;
  }
  const rest = line.slice(from).trimEnd();
  if (rest !== "") pieces.push(rest);
  return pieces;
}

/** Sentences, verbatim, in any script. A line or list item always ends one. */
export function sentencesOf(prose: string): string[] {
  return linesOf(prose)
    .flatMap(splitLine)
    .map((piece) => piece.trim());
}
