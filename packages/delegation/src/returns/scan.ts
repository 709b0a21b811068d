/** `end` is just past the closing brace, or where the JSON breaks if `expected` is set. */
export interface Span {
  start: number;
  end: number;
  expected?: string;
}

const SPACE = /[ \t\r\n]*/y;
const LITERAL = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const MAX_DEPTH = 200;

/** The outermost objects in `text`. Linear, because the search resumes where a scan stopped. */
export function* scanObjects(text: string): Generator<Span> {
  const opening = /\{\s*["'“/\w]/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const span = scanObject(text, match.index);
    yield span;
    opening.lastIndex = span.end;
  }
}

// JSON.parse cannot find an object's end, and not every runtime says where it breaks.
function scanObject(text: string, start: number): Span {
  const closers: string[] = [];
  let at = start;
  let state: "value" | "key" | "colon" | "comma" = "value";
  let mayClose = false;
  const broken = (expected: string): Span => ({ start, end: at, expected });
  const skip = (pattern: RegExp): boolean => {
    pattern.lastIndex = at;
    if (!pattern.test(text)) return false;
    at = pattern.lastIndex;
    return true;
  };
  for (;;) {
    skip(SPACE);
    const char = text.charAt(at);
    if (mayClose && char === closers.at(-1)) {
      at++;
      closers.pop();
      if (closers.length === 0) return { start, end: at };
      state = "comma";
      continue;
    }
    if (state === "comma") {
      if (char !== ",") return broken(`"," or "${closers.at(-1)}"`);
      at++;
      state = closers.at(-1) === "}" ? "key" : "value";
    } else if (state === "colon") {
      if (char !== ":") return broken('":"');
      at++;
      state = "value";
    } else if (char === '"') {
      for (at++; text[at] !== '"'; ) {
        if (text.charAt(at) < " ") return broken("a closing quote (write line breaks as \\n)");
        if (text[at] !== "\\") at++;
        else if (!skip(ESCAPE)) return broken("a valid escape (write a backslash as \\\\)");
      }
      at++;
      state = state === "key" ? "colon" : "comma";
    } else if (state === "key") {
      return broken("a key in double quotes");
    } else if (char === "{" || char === "[") {
      if (closers.length === MAX_DEPTH) return broken(`at most ${MAX_DEPTH} levels of nesting`);
      at++;
      closers.push(char === "{" ? "}" : "]");
      state = char === "{" ? "key" : "value";
      mayClose = true;
      continue;
    } else if (skip(LITERAL)) {
      state = "comma";
    } else {
      return broken("a value");
    }
    mayClose = state === "comma";
  }
}
