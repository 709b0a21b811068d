// "Never run jest; use `pnpm test`" must not refuse `pnpm test`, though that runs jest.

import { type AnchoredRule, rulesOf } from "@idumb/core";
import type { Place } from "../gate/call.js";
import { matchesCommand } from "../gate/wildcard.js";
import type { InnerCall } from "../indirection/expand.js";
import { exceptsAct } from "./matching.js";

const MAX_TEXT = 2000;
/** "Run it directly" is about how a program is started. "Push directly to main" is not. */
const ABOUT_SPELLING = /\b(directly|by hand|manually)\b(?! (to|on|onto|into|in|against)\b)|\b(bare|raw)\b/;
/** A rule against a whole package manager is about which one the agent starts, and not what scripts call. */
const WHOLE_MANAGER = /^(npm|npx|pnpm|yarn|bunx?)( run)? ?\*?$/;
/** After "use make", these show that all of make is meant. */
const END_OF_COMMAND = /^([,.;:)]|$| (instead|not|rather|for|to|and|only|targets|recipes|scripts)\b)/;
const CLAUSE_BREAK = /[.:] |[;,(—–→]| - |\b(and|but|instead|unless|except|without|than|outside|only|because|since)\b/;
const NEGATION = /\b(never|not|no|nor|avoid)\b|n['’]t\b/;
/** The words after which a command in a negative clause is the forbidden one. */
const FORBIDDING_END = /\b(never|not|no|avoid|or|nor|run|use|call|even( \w+)?|including) $/;

/** Whether a rule means the agent to use this script, recipe or alias, whatever that runs. `glob` is what it runs. */
export function isRecommended(
  { names, startedBy, isProgram }: InnerCall,
  rule: AnchoredRule,
  glob: string,
  place: Place,
): boolean {
  const advised = rulesOf(rule.anchor).flatMap(({ instead, allows = [] }) => [instead ?? [], allows].flat());
  const except = [...(rule.except ?? []), ...advised];

  // `test:unit` and `lint-fix` are variants of `test` and `lint`.
  const stems = names.flatMap((name) => /^[^:]* [^:_-]+(?=[:_-])/.exec(name)?.[0] ?? []);
  if (exceptsAct({ except }, startedBy, place)) return true;
  if (except.some((each) => matchesCommand(names, each))) return true;
  if (advised.some((each) => [...names, ...stems].some((name) => `${each} `.startsWith(`${name} `)))) return true;

  const text = rule.anchor.content.slice(0, MAX_TEXT).toLowerCase().replace(/[`"*]/g, "").replace(/\s+/g, " ");
  const [program = ""] = startedBy.words;
  if (isProgram) return isAdvisedIn(text, `${program} ${glob.replace(/ ?\*$/, "").toLowerCase()}`);

  if (ABOUT_SPELLING.test(text) && !glob.startsWith("git")) return true;
  if (WHOLE_MANAGER.test(glob) && WHOLE_MANAGER.test(program)) return true;

  return [...names, ...stems, program].some((name) => name !== "git" && isAdvisedIn(text, name.toLowerCase()));
}

function isAdvisedIn(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    const before = text.slice(0, at);
    const after = text.slice(at + name.length);

    // A single word, such as "make" or "release", is ordinary English too.
    const isWhole = /^\w+$/.test(name)
      ? /\b(use|via|through|with) $/.test(before) && END_OF_COMMAND.test(after)
      : !/[\w-]/.test(before.slice(-1)) && !/^([\w-]|:\w)/.test(after);

    const clause = before.split(CLAUSE_BREAK).at(-1) ?? "";
    if (isWhole && !(NEGATION.test(clause) && FORBIDDING_END.test(clause))) return true;
  }
  return false;
}
