// Whether a request does what a ban names. "Push the fix to main" does, and "push the main fix" does not.

import { type Directive, termsOf } from "./directive.js";
import { SCOPE_WORDS, stem } from "./vocabulary.js";

const ADDING = "add create write install include implement";
const REMOVING = "remove delete drop uninstall discard scrap ditch strip";

/** Banned verbs, and the verbs that break such a ban. "Keep the file" breaks no ban on creating files. */
const BROKEN_BY: readonly [string, string][] = [
  ["use avoid allow", `use prefer enable allow ${ADDING}`],
  [ADDING, ADDING],
  [REMOVING, REMOVING],
  ["disable deactivate", "disable deactivate remove"],
  ["touch", `touch edit modify change alter update rewrite refactor rename ${REMOVING}`],
];

const PLACES = new Set(["to", "into", "onto", "in", "inside", "within", "under", "on"]);
const LINKS = new Set([...SCOPE_WORDS, ...PLACES, "about", "of", "without", "against", "by", "like"]);
/** What follows one of these explains a request, and is no part of it. */
const ENDINGS = new Set(["so", "because", "since", "which", "where", "and"]);
const EMPHASIS = new Set(["directly", "straight", "right", "away", "anyway", "anything", "existing"].map(stem));
/** "The migrations folder" is the migrations. */
const CONTAINERS = new Set(["file", "folder", "directory", "branch", "package", "library"].map(stem));
const WORK = ["change", "fix", "work", "code", "branch", "everything"].map(stem);

/** A preposition, or "" for the verb's object, with the terms of each thing that "or" lists after it. */
type Phrase = { link: string; options: string[][] };

const knownPhrases = new WeakMap<Directive, Phrase[]>();

export function isBan({ isNegated, verb }: Directive): boolean {
  return isNegated === true || verb === "avoid";
}

export function breaksBan(ban: Directive, request: Directive): boolean {
  if (isBan(request) || !sharesVerb(ban, request)) return false;

  const banned = phrasesOf(ban);
  const asked = phrasesOf(request);
  // "Never commit" bans every commit, while "never use it" says too little.
  if (banned.length === 0) {
    const object = asked.find(({ link }) => link === "");
    return ban.action === ban.verb && (!object || WORK.some((word) => names(object, [word])));
  }

  return banned.every(({ link, options }) =>
    asked.some((phrase) => phrase.link === link && options.some((option) => names(phrase, option))),
  );
}

function sharesVerb(ban: Directive, request: Directive): boolean {
  const lists = (verbs: string, { verb = "" }: Directive): boolean => ` ${verbs} `.includes(` ${verb} `);

  const row = BROKEN_BY.find(([banned]) => lists(banned, ban));
  if (row) return lists(row[1], request);
  if (ban.action === "have") return ban.verb === request.verb;
  return ban.action === request.action && ban.wanted !== request.wanted;
}

/** The last word says what a thing is: a "users migration" is a migration, and a "migration guide" is none. */
function names({ options }: Phrase, banned: readonly string[]): boolean {
  const head = banned.at(-1) ?? "";

  return options.some((terms) => {
    const last = terms.at(-1) ?? "";
    const isHead = last === head || (last.includes("/") && (last.startsWith(`${head}/`) || folderOf(last) === head));
    return isHead && banned.slice(0, -1).every((term) => terms.includes(term));
  });
}

function folderOf(path: string): string {
  return stem(path.slice(0, path.indexOf("/")));
}

/** Each anchor is compared with every other, and is read only once. */
function phrasesOf(directive: Directive): Phrase[] {
  const phrases = knownPhrases.get(directive) ?? readPhrases(directive);
  knownPhrases.set(directive, phrases);
  return phrases;
}

function readPhrases({ words = [] }: Directive): Phrase[] {
  let current: Phrase = { link: "", options: [[]] };
  const phrases = [current];

  for (const word of words) {
    if (ENDINGS.has(word)) break;

    // "Add lodash as a dependency" adds a dependency.
    if (word === "or" || word === "as") {
      current.options.push([]);
    } else if (LINKS.has(word)) {
      current = { link: PLACES.has(word) ? "to" : word, options: [[]] };
      phrases.push(current);
    } else {
      current.options.at(-1)?.push(word);
    }
  }

  return phrases
    .map(({ link, options }) => ({ link, options: options.map(keyTermsOf).filter((terms) => terms.length > 0) }))
    .filter(({ options }) => options.length > 0);
}

function keyTermsOf(words: string[]): string[] {
  const terms = termsOf(words).filter((term) => !EMPHASIS.has(term));
  return terms.length > 1 && CONTAINERS.has(terms.at(-1) ?? "") ? terms.slice(0, -1) : terms;
}
