// Runs a regular expression one counted step at a time. The built-in engine cannot be used on users' patterns: under
// Bun, which the hosts run on, not even a timeout of `node:vm` stops it.

import type { AST } from "@eslint-community/regexpp";

/** The state of one search. */
export interface Search {
  characters: readonly string[];
  /** The search throws a RangeError when these run out, as it does when the stack is full. */
  stepsLeft: number;
  captures: Map<AST.CapturingGroup, [start: number, end: number] | undefined>;
}

/** Whether the rest of the pattern matches from this position. */
export type Matcher = (search: Search, at: number) => boolean;

interface Mode {
  flags: string;
  /** Inside a lookbehind, the text is read backwards. */
  direction: 1 | -1;
}

type Single = AST.Character | AST.CharacterClass | AST.CharacterSet | AST.ExpressionCharacterClass;

const WORD = /\w/;
const MATCHED: Matcher = () => true;

export function matcherOf(sequence: readonly AST.Element[], flags: string): Matcher {
  return inSequence(sequence, MATCHED, { flags, direction: 1 });
}

function spend(search: Search): void {
  if (--search.stepsLeft < 0) throw new RangeError("The search takes too many steps.");
}

function inSequence(elements: readonly AST.Element[], next: Matcher, mode: Mode): Matcher {
  const lastFirst = mode.direction === 1 ? elements.toReversed() : elements;

  return lastFirst.reduce((rest, element) => compile(element, rest, mode), next);
}

function anyOf(alternatives: readonly AST.Alternative[], next: Matcher, mode: Mode): Matcher {
  const matchers = alternatives.map(({ elements }) => inSequence(elements, next, mode));

  return (search, at) => {
    spend(search);
    return matchers.some((matcher) => matcher(search, at));
  };
}

function compile(element: AST.Element, next: Matcher, mode: Mode): Matcher {
  if (isSingle(element)) return repeatSingle(element, { min: 1, max: 1, greedy: true }, next, mode);

  switch (element.type) {
    case "Group":
      return anyOf(element.alternatives, next, mode);
    case "CapturingGroup":
      return capture(element, next, mode);
    case "Backreference":
      return backreference(element, next, mode);
    case "Assertion": {
      const holds = assertion(element, mode);
      return (search, at) => holds(search, at) && next(search, at);
    }
    case "Quantifier":
      if (isSingle(element.element)) return repeatSingle(element.element, element, next, mode);
      return repeat(element, next, mode);
  }
}

function isSingle(element: AST.Element): element is Single {
  return element.type.includes("Character");
}

/** One character cannot backtrack, so the built-in engine is safe to say which ones fit. */
function testerOf(element: Single, flags: string): (character: string | undefined) => boolean {
  const literal = (code: number): string =>
    flags.includes("u") ? `\\u{${code.toString(16)}}` : `\\u${code.toString(16).padStart(4, "0")}`;
  const expression = new RegExp(element.type === "Character" ? literal(element.value) : element.raw, flags);
  const known: boolean[] = [];

  return (character) => {
    if (character === undefined) return false;

    const code = character.charCodeAt(0);
    if (code >= 128) return expression.test(character);

    known[code] ??= expression.test(character);
    return known[code];
  };
}

/** A loop, since a long line would fill the stack. */
function repeatSingle(
  element: Single,
  { min, max, greedy }: Pick<AST.Quantifier, "min" | "max" | "greedy">,
  next: Matcher,
  { flags, direction }: Mode,
): Matcher {
  const fits = testerOf(element, flags);
  const offset = direction === 1 ? 0 : -1;

  return (search, at) => {
    let count = 0;

    for (; ; count++) {
      spend(search);
      if (!greedy && count >= min && next(search, at + count * direction)) return true;
      if (count === max || !fits(search.characters[at + count * direction + offset])) break;
    }

    for (; greedy && count >= min; count--) {
      if (next(search, at + count * direction)) return true;
    }
    return false;
  };
}

function repeat({ element, min, max, greedy }: AST.Quantifier, next: Matcher, mode: Mode): Matcher {
  let round = { count: 0, start: -1 };

  const goOn = (search: Search, at: number, count: number): boolean => {
    spend(search);
    const outer = round;

    const again = (): boolean => {
      round = { count: count + 1, start: at };
      const isMatch = count < max && body(search, at);
      round = outer;
      return isMatch;
    };
    if (count < min) return again();
    return greedy ? again() || next(search, at) : next(search, at) || again();
  };

  // A further round that matched nothing would repeat for ever.
  const afterRound: Matcher = (search, at) =>
    (at !== round.start || round.count <= min) && goOn(search, at, round.count);
  const body = compile(element, afterRound, mode);

  return (search, at) => goOn(search, at, 0);
}

function capture(group: AST.CapturingGroup, next: Matcher, mode: Mode): Matcher {
  if (group.references.length === 0) return anyOf(group.alternatives, next, mode);
  let start = 0;

  const close: Matcher = (search, at) => {
    const earlier = search.captures.get(group);
    search.captures.set(group, [Math.min(start, at), Math.max(start, at)]);
    if (next(search, at)) return true;

    search.captures.set(group, earlier);
    return false;
  };
  const body = anyOf(group.alternatives, close, mode);

  return (search, at) => {
    const outer = start;
    start = at;
    const isMatch = body(search, at);
    start = outer;
    return isMatch;
  };
}

function backreference({ resolved }: AST.Backreference, next: Matcher, { flags, direction }: Mode): Matcher {
  const groups = [resolved].flat();
  const folded = (character = ""): string => (flags.includes("i") ? character.toLowerCase() : character);

  return (search, at) => {
    const [start, end] = groups.map((group) => search.captures.get(group)).find(Boolean) ?? [0, 0];
    const length = end - start;
    const from = direction === 1 ? at : at - length;

    for (let index = 0; index < length; index++) {
      spend(search);
      if (folded(search.characters[start + index]) !== folded(search.characters[from + index])) return false;
    }
    return next(search, at + length * direction);
  };
}

function assertion(element: AST.Assertion, { flags }: Mode): Matcher {
  switch (element.kind) {
    case "start":
      return (_search, at) => at === 0;
    case "end":
      return ({ characters }, at) => at === characters.length;
    case "word":
      return (search, at) => {
        spend(search);
        const isBoundary = WORD.test(search.characters[at - 1] ?? "") !== WORD.test(search.characters[at] ?? "");
        return isBoundary !== element.negate;
      };
    default: {
      const isFound = anyOf(element.alternatives, MATCHED, { flags, direction: element.kind === "lookahead" ? 1 : -1 });
      return (search, at) => isFound(search, at) !== element.negate;
    }
  }
}
