import type { Stats } from "node:fs";
import { nameMatcher } from "../../../shell/rehearsal/names.js";
import { isUnseen, shown } from "../../../shell/text.js";
import type { Disk } from "../disk.js";
import { toRegExp } from "./patterns.js";
import type { Found } from "./walk.js";

const VALUED =
  /^-(i?name|i?path|i?regex|i?wholename|i?lname|x?type|size|perm|user|group|[ug]id|links|inum|samefile|fstype|regextype|used|[acmB](time|min)|[ac]?newer\w*|m(ax|in)depth|printf|fprint0?|fls)$/;
const ALWAYS_TRUE = /^-(true|depth|d|xdev|mount|follow|noleaf|daystart|regextype|m(ax|in)depth|fprint0?|fls)$/;
const KINDS: Record<string, string> = { f: "file", d: "folder", l: "link" };
const BYTES: Record<string, number> = { c: 1, w: 2, "": 512, b: 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

/** Undefined when it cannot be told. `isReached` is false where an earlier test could not be told. */
type Test = (found: Found, isReached: boolean) => boolean | undefined;

export interface Action {
  /** `-delete`, `-print`, `-exec` and so on. */
  name: string;
  /** The command of an `-exec`, with its `{}`. */
  words: string[];
  isBatch: boolean;
  /** What it has been applied to. */
  found: Found[];
}

const negate = (answer: boolean | undefined): boolean | undefined => (answer === undefined ? undefined : !answer);

/** Joins tests as `-a` does when `decisive` is false, and as `-o` does when it is true. */
function chain(tests: Test[], decisive: boolean): Test {
  return (found, isReached) => {
    let isKnown = true;
    for (const test of tests) {
      const answer = test(found, isReached && isKnown);
      if (answer === decisive) return decisive;
      isKnown &&= answer !== undefined;
    }
    return isKnown ? !decisive : undefined;
  };
}

/** The tests and actions of `find`. An action is applied to every file that may reach it. */
export class FindExpression {
  readonly actions: Action[] = [];
  readonly pruned = new Set<Found>();
  /** The tests that choose among files, with their values. */
  readonly choices: [name: string, value: string][] = [];
  readonly test: Test;
  minDepth = 0;
  maxDepth = Infinity;

  private next = 0;

  constructor(
    private readonly args: string[],
    private readonly disk: Disk,
    private readonly statsOf: (word: string) => Stats | undefined,
  ) {
    const test = this.alternatives();
    this.test = this.actions.length > 0 ? test : chain([test, this.action("-print")], false);
  }

  private take(form: RegExp): boolean {
    const isThere = form.test(this.args[this.next] ?? "");
    if (isThere) this.next++;
    return isThere;
  }

  private alternatives(): Test {
    const tests = [this.sequence()];
    while (this.take(/^(-o|-or|,)$/)) tests.push(this.sequence());
    return chain(tests, true);
  }

  private sequence(): Test {
    const tests: Test[] = [];
    while (!/^(-o|-or|,|\))$/.test(this.args[this.next] ?? ")")) {
      if (!this.take(/^-a(nd)?$/)) tests.push(this.term());
    }
    return chain(tests, false);
  }

  private term(): Test {
    if (this.take(/^(!|-not)$/)) {
      this.choices.push(["!", ""]);
      const inner = this.term();
      return (found, isReached) => negate(inner(found, isReached));
    }
    if (this.take(/^\($/)) {
      const inner = this.alternatives();
      this.take(/^\)$/);
      return inner;
    }

    const name = this.args[this.next++] ?? "";
    const value = VALUED.test(name) ? (this.args[this.next++] ?? "") : "";

    if (name === "-maxdepth" && Number(value) >= 0) this.maxDepth = Number(value);
    if (name === "-mindepth" && Number(value) >= 0) this.minDepth = Number(value);
    if (ALWAYS_TRUE.test(name)) return () => true;
    if (/^-(delete|print[0f]?|ls|(exec|ok)(dir)?)$/.test(name)) return this.action(name);

    this.choices.push([name, value]);
    return isUnseen(value) ? () => undefined : this.choice(name, shown(value));
  }

  private action(name: string): Test {
    const runs = /^-(exec|ok)/.test(name);
    const words: string[] = [];
    const isEnd = (word: string): boolean => word === ";" || (word === "+" && words.at(-1) === "{}");
    while (runs && !isEnd(this.args[this.next] ?? ";")) words.push(this.args[this.next++] ?? "");

    const action: Action = { name, words, isBatch: runs && this.args[this.next++] === "+", found: [] };
    this.actions.push(action);

    return (found) => {
      action.found.push(found);
      return runs && !action.isBatch ? undefined : true;
    };
  }

  private choice(name: string, value: string): Test {
    if (/^-i?(name|path|wholename)$/.test(name)) {
      const matches = nameMatcher(value, name.startsWith("-i"));
      return /^-i?name/.test(name) ? (found) => matches(found.name) : (found) => matches(found.word);
    }
    if (/^-i?regex$/.test(name)) {
      const flags = name === "-iregex" ? "i" : "";
      const pattern = /\\[(|]/.test(value)
        ? toRegExp(`^\\(${value}\\)$`, "basic", flags)
        : toRegExp(`^(${value})$`, "extended", flags);
      return ({ word }) => pattern?.test(word);
    }

    if (name === "-false") return () => false;
    if (name === "-type") return ({ kind }) => value.split(",").some((letter) => KINDS[letter] === kind);
    if (name === "-xtype") {
      return ({ path, kind }) => {
        // A link counts as what it leads to, so only a broken one is still a link.
        const target = kind === "link" ? (this.disk.kind(this.disk.follow(path)) ?? kind) : kind;
        return value.split(",").some((letter) => KINDS[letter] === target);
      };
    }
    if (name === "-prune") {
      return (found, isReached) => {
        if (isReached) this.pruned.add(found);
        return true;
      };
    }
    if (name === "-empty") {
      return ({ path, kind }) =>
        kind === "folder" ? this.disk.list(path).size === 0 : this.disk.stats(path)?.size === 0;
    }

    const holds = this.statsTest(name, value);
    return ({ path }) => {
      const stats = holds && this.disk.stats(path);
      return stats && holds?.(stats);
    };
  }

  private statsTest(name: string, value: string): ((stats: Stats) => boolean) | undefined {
    if (name === "-newer") {
      const reference = this.statsOf(value);
      return reference && (({ mtimeMs }) => mtimeMs > reference.mtimeMs);
    }

    if (name === "-executable") return ({ mode }) => (mode & 0o111) !== 0;

    const [, sign, digits, unit = ""] = /^([+-]?)(\d+)([cwbkMG]?)$/.exec(value) ?? [];
    if (digits === undefined) return undefined;

    const limit = Number(digits);
    const compare = (amount: number): boolean =>
      sign === "+" ? amount > limit : sign ? amount < limit : amount === limit;
    if (name === "-size") return ({ size }) => compare(Math.ceil(size / (BYTES[unit] ?? 1)));

    const [, which, scale] = /^-([acm])(time|min)$/.exec(name) ?? [];
    if (which === undefined || unit) return undefined;

    const field = which === "a" ? "atimeMs" : which === "c" ? "ctimeMs" : "mtimeMs";
    return (stats) => {
      const minutes = (Date.now() - stats[field]) / 60_000;
      return compare(scale === "time" ? Math.floor(minutes / 1440) : sign === "-" ? minutes : Math.ceil(minutes));
    };
  }
}
