// Finds direct conflicts with anchors. An exception or a narrower rule is no conflict.

import { type Anchor, type AnchoredRule, rulesOf } from "@idumb/core";
import type { Place } from "../gate/call.js";
import { breaksBan, isBan } from "./bans.js";
import { denies, type Wish, wishesOf } from "./denied.js";
import { analyse, type Directive } from "./directive.js";
import { reverses } from "./reverses.js";
import { stem } from "./vocabulary.js";

const MAX_SENTENCES = 200;
const BINDING_TYPES: readonly Anchor["type"][] = ["rule", "decision", "context"];

/** Ways to state a rule that would be no instruction in a message, such as "No errors". */
const RULE_FORMS: readonly [RegExp, string][] = [
  [/^no (?:new|more) /i, "Don't add "],
  [/^no (?!need|one)/i, "Don't use "],
  [/, never (\w+\W*)$/i, ", not $1"],
  [/^(.{1,80}) (?:is|are) (?:forbidden|banned|not allowed)\W*$/i, "Don't use $1"],
  [/^(.{1,80}) (?:is|are) (?:read-only|off[- ]limits|frozen)\W*$/i, "Don't touch $1"],
  [/^(?:the|our) ([\w ]{1,30}) is (\w+)\W*$/i, "Use $2 for $1"],
  [/^(?:this|the) (?:project|repo|repository|codebase) uses /i, "Use "],
];
/** An anchor makes no room for these, so they do not soften a request. */
const ONE_OFF = /,? ?\b(?:for now|(?:just )?this (?:once|time)|for this one|temporarily)\b,?/gi;

/** A project has one of each of these, whatever it is used for. */
const SOLE_CHOICE = /^(?:npm|pip|jest|pytest) /;
const EVERYWHERE = new Set("project repo codebase code indentation database package manager".split(" ").map(stem));
/** These often serve beside their rivals. */
const COMPANIONS = "redis memcached bash".split(" ").map(stem);
const DELETING = /^(?:remove|delete|strip)$/;
const KEEPING = /^(?:keep|preserve|retain)$/;

/** A sentence, with what it asks for. */
type Statement = { sentence: string; directives: Directive[]; wishes: Wish[] };
type Reading<Pinned> = { anchor: Pinned; rules: AnchoredRule[]; statements: Statement[] };

/** Each anchor that a message goes against, with the sentence that does. */
export function conflictsWithAnchors<Pinned extends Anchor>(
  sentences: readonly string[],
  anchors: readonly Pinned[],
  place: Place,
): { anchor: Pinned; sentence: string }[] {
  if (anchors.length === 0) return [];

  const statements = sentences
    .slice(-MAX_SENTENCES)
    .map((sentence) => statementOf(sentence, sentence.replace(ONE_OFF, ""), place))
    .filter(({ directives, wishes }) => directives.length + wishes.length > 0);
  if (statements.length === 0) return [];

  return anchors.flatMap((anchor) => {
    const reading = readAnchor(anchor);
    const found = statements.find((statement) => goesAgainst(reading, statement, place, opposesInMessage));
    return found ? [{ anchor, sentence: found.sentence }] : [];
  });
}

/** The pairs that cannot both be followed, in the order given. With `id`, only the pairs of that anchor. */
export function conflictsAmongAnchors<Pinned extends Anchor>(
  anchors: readonly Pinned[],
  place: Place,
  id?: string,
): [Pinned, Pinned][] {
  const readings = anchors.map((anchor) => readAnchor(anchor, place));
  const breaks = (one: Reading<Pinned>, other: Reading<Pinned>): boolean =>
    other.statements.some((statement) => goesAgainst(one, statement, place, opposes));

  const pairs: [Pinned, Pinned][] = [];
  for (const [index, later] of readings.entries()) {
    for (const earlier of readings.slice(0, index)) {
      if (id !== undefined && earlier.anchor.id !== id && later.anchor.id !== id) continue;
      // A file's headings and order say when each of its rules applies.
      if (earlier.anchor.source && earlier.anchor.source.file === later.anchor.source?.file) continue;

      const isConflict =
        (!isConditional(later) && breaks(earlier, later)) || (!isConditional(earlier) && breaks(later, earlier));
      if (isConflict) pairs.push([earlier.anchor, later.anchor]);
    }
  }
  return pairs;
}

/** With no `place`, the commands and files that the anchor asks for are not read. */
function readAnchor<Pinned extends Anchor>(anchor: Pinned, place?: Place): Reading<Pinned> {
  const text = BINDING_TYPES.includes(anchor.type) ? anchor.content.replaceAll("**", "") : "";
  const sentences = text.split(/(?<=[.!?])\s|\n/, MAX_SENTENCES).map((sentence) => sentence.trim());

  const statements = sentences.map((sentence) => {
    const plain = RULE_FORMS.reduce((rule, [form, instruction]) => rule.replace(form, instruction), sentence);
    return statementOf(sentence, plain, place);
  });
  return { anchor, rules: rulesOf(anchor), statements };
}

function statementOf(sentence: string, plain: string, place?: Place): Statement {
  return { sentence, directives: analyse(plain), wishes: place ? wishesOf(plain, place) : [] };
}

function isConditional({ rules }: Reading<Anchor>): boolean {
  return rules.some(({ under, onBranch, except }) => under || onBranch?.length || except?.length);
}

function goesAgainst(
  held: Reading<Anchor>,
  { directives, wishes }: Statement,
  place: Place,
  isOpposed: (held: Directive, asked: Directive) => boolean,
): boolean {
  if (held.rules.some((rule) => wishes.some((wish) => denies(rule, wish, place)))) return true;
  // The words of such an anchor claim more than its rule does.
  if (isConditional(held)) return false;

  return held.statements.some((statement) =>
    statement.directives.some((one) => directives.some((asked) => isOpposed(one, asked))),
  );
}

function opposes(held: Directive, asked: Directive): boolean {
  if (isBan(held)) return breaksBan(held, asked);
  if (held.wanted === asked.wanted && asked.choices.length + asked.rejected.length === 0) return false;
  // "Remove the logs before a release" leaves room to add some now.
  if (!held.wanted && held.scope.length > 0 && asked.scope.length === 0) return false;

  // "Remove the tests" is about some tests at hand, and not about the habit of writing them.
  const deletesSome = DELETING.test(asked.verb ?? "") && asked.words?.[0] === "the";
  if (deletesSome && !KEEPING.test(held.verb ?? "")) return false;

  const [one, other] = [withoutEverywhere(held), withoutEverywhere(asked)];
  const namesOnlyChoice = other.wanted && other.subject.length + other.rejected.length === 0;
  const hasCompanion = [one, other].some(({ choices }) => choices.some(({ value }) => COMPANIONS.includes(value)));
  // "Publish to npm" chooses no package manager.
  if (namesOnlyChoice && (hasCompanion || one.action !== other.action)) return false;

  return reverses(one, other, false);
}

/** Between anchors, "use npm for the docs site" is an exception. In a message it goes against "use pnpm". */
function opposesInMessage(held: Directive, asked: Directive): boolean {
  if (opposes(held, asked)) return true;
  if (!held.wanted || !asked.wanted || isBan(held) || isBan(asked)) return false;
  if (asked.verb !== "use" || withoutEverywhere(held).subject.length > 0) return false;

  const choice = asked.choices.find(({ value }) => asked.object.length === 1 && asked.object[0] === value);
  const rivals = held.choices.filter(({ slot }) => slot === choice?.slot);
  if (!choice || rivals.length === 0 || rivals.some(({ value }) => value === choice.value)) return false;

  return SOLE_CHOICE.test(choice.slot) || held.rejected.includes(choice.value);
}

function withoutEverywhere(directive: Directive): Directive {
  if (!directive.subject.some((term) => EVERYWHERE.has(term))) return directive;

  return { ...directive, subject: directive.subject.filter((term) => !EVERYWHERE.has(term)) };
}
