import type { Rule } from "@idumb/core";
import { splitVerb, withoutEmphasis } from "./actions.js";
import { bansOf } from "./bans.js";
import { hasCondition, isExemption, leavesToUser, opensScope, withoutConsent, withoutReason } from "./conditions.js";
import { type Context, senseOf } from "./context.js";
import { OPTIONS } from "./phrases.js";
import { type Directive, directiveOf, isNegative, labelOf } from "./polarity.js";
import { eventsOf, prerequisitesOf } from "./prerequisites.js";
import { type Clause, spansIn, type Wording } from "./sentences.js";
import { isCommand, isLikelyCommand, isPath, isProgram, pathGlob } from "./spans.js";

/** What one block says. */
export interface Reading {
  rules: Rule[];
  /** The commands that it shows or tells the reader to run. */
  permits: string[];
  /** Those of them, and the paths, that it calls fine in so many words. */
  exempts: string[];
  /** The files that it tells the reader to edit. */
  writes?: string[];
  /** The commit subjects that it shows as good. */
  subjects?: string[];
  /** What it says to use in the place of what it bans. */
  instead?: string;
  /** Its bans come from a bad example or a contrast, which may hold in one setting only. */
  isMild?: boolean;
  /** A rule needed the heading to make sense. */
  usedLead?: boolean;
}

const FINE = /\b(?:is|are) (?:always |still )?(?:fine|ok|okay|allowed|safe|permitted)\b|^(?:except|other than) §/;
const RECOMMENDS = /^(?:✓ |always |only |just |instead,? )*(?:use|run|prefer|take|reach for)\b|\binstead$|^§\d+$/;
const STANDS_AS_LABEL = /^(?:ask first|never|before [^§]*)$/;
const ONLY_VERBS = /^(?:(?:commit|push|stage|publish|add|or|and),? ?)+$/;
const ADDS_TO_IT = /^(?:always |only )?(?:(?:add|create|write) (?:a )?new (?:ones?|migrations?)|append)\b/;
const SOME_TESTS = /\b(?:run only|only run|specific|single|targeted|individual)\b/;
const TELLS_TO_EDIT =
  /^(?:always |only )?(?:(?:edit|update|modify)|(?:add|put) [a-z ]+ (?:to|in)) (?:only )?(§\d+)(?! (?:with|via|by|using))/;
const MOST_CLAUSES = 60;

export function readProse(wording: Wording, outer: Context): Reading {
  const reading: Reading = { rules: [], permits: [], exempts: [] };
  const clauses = wording.clauses.slice(0, MOST_CLAUSES);
  let context = outer;
  const isOneCase = clauses[0]?.text.startsWith("if ");
  let sentenceLabel: Context | undefined;

  for (const [index, clause] of clauses.entries()) {
    const previous = clauses[index - 1];

    // A heading lends its sense to the first clause, a label to the next, and a condition to its whole sentence.
    // A line that opens with "if" is about that case to its end.
    if (previous) {
      const label = previous.introduces || STANDS_AS_LABEL.test(previous.text) ? senseOf(previous) : undefined;
      const isSameSentence = previous.sentence === clause.sentence;
      const isScoped = isOneCase || (isSameSentence && (context.isConditional || opensScope(previous.text)));

      // "Check your work before committing - run §0" names its event first.
      const announced = /^(?:always )?(?:run|execute) §/.test(clause.text) && !previous.text.includes("§");
      const before = previous.introduces ? context.before : announced ? eventsOf(previous.text) : undefined;

      // In "Never: stash; edit §0; rebase" the label holds for each item, but not for the advice in "Never: §0; use §1".
      if (label || !isSameSentence) sentenceLabel = isSameSentence && label?.directive?.body === "" ? label : undefined;
      const carried = label ?? (isNextItem(clauses, index) ? sentenceLabel : undefined);
      if (!carried) sentenceLabel = undefined;

      context = { before, ...carried, isConditional: outer.isConditional || isScoped || label?.isConditional };
    }

    const own = directiveOf(withManagerNamed(clause.text, wording));
    const directive = own ?? inherited(clause, context) ?? askedAbout(clause, clauses[index + 1]);
    const isLimited = context.isConditional || opensScope(clause.text);

    if (!isLimited) {
      const mayBeSkipped = [...clause.asides, clauses[index + 1]?.text ?? ""].some(isExemption);
      const required =
        outer.isTask || context.isTask || mayBeSkipped ? [] : prerequisitesOf(clause, wording, context.before);
      const banned = directive ? bansIn(directive, index, wording, own ? undefined : context.directive?.body) : [];
      reading.rules.push(...required, ...banned, ...bansInAsides(index, wording));

      if (banned.length > 0 && directive?.isMild) reading.isMild = true;
      if (required.length + banned.length > 0 && !own && (index === 0 || outer.before)) reading.usedLead = true;
    }

    notePermits(reading, clause, wording, directive, context.isNegative === true);
  }

  return reading;
}

/** "Always use §0" bans the other package managers only where §0 is one. */
function withManagerNamed(text: string, wording: Wording): string {
  const [span = "", ...others] = spansIn(text, wording);
  const isManager = others.length === 0 && /^(?:pnpm|yarn|bun|uv)$/.test(span) && !isNegative(text);
  return isManager ? text.replace(/§\d+/, span) : text;
}

/** "§0 - ask first" and "§0 (needs approval)". */
function askedAbout({ text, asides, sentence }: Clause, next: Clause | undefined): Directive | undefined {
  const remarks = next?.sentence === sentence && !next.introduces ? [...asides, next.text] : asides;
  const isAsked = /^§\d+$/.test(text) && remarks.some((remark) => labelOf(remark)?.stance === "ask");
  return isAsked ? { stance: "ask", body: text } : undefined;
}

/** A list has three items or more, since the second of two is more often what to do instead. */
function isNextItem(clauses: readonly Clause[], index: number): boolean {
  const { sentence, text = "" } = clauses[index] ?? {};
  const items = clauses.filter((clause) => clause.sentence === sentence && clause.endsInSemicolon).length + 1;

  const isAdvice = RECOMMENDS.test(text) || FINE.test(text);
  return items >= 3 && clauses[index - 1]?.endsInSemicolon === true && !isAdvice;
}

function inherited({ text, introduces }: Clause, { directive }: Context): Directive | undefined {
  if (!directive || text.startsWith("✓") || (introduces && /^(?:use|run)$/.test(text))) return undefined;

  const { text: body, asks } = withoutConsent(withoutReason(text));
  return { ...directive, body: withoutLimitedItem(body), stance: asks ? "ask" : directive.stance };
}

/** In "skip hooks, edit §0, merge without a review", whose items each stand alone, the condition is the last one's. */
function withoutLimitedItem(body: string): string {
  const items = body.split(", ");
  const standAlone = items.map(splitVerb).every(({ verb, object }) => verb && object);
  const isLastLimited = /^\S+ without /.test(items.at(-1) ?? "");

  return items.length >= 3 && standAlone && isLastLimited ? items.slice(0, -1).join(", ") : body;
}

function bansIn(directive: Directive, index: number, wording: Wording, impliedVerb?: string): Rule[] {
  const { clauses } = wording;
  const { asides = [], introduces = false, sentence = 0 } = clauses[index] ?? {};
  const later = clauses.slice(index + 1, index + 4).filter((clause) => clause.sentence <= sentence + 1);

  const remarks = [...asides, ...later.map((clause) => clause.text)];
  const asks = remarks.some(leavesToUser);
  const isTakenBack = remarks.some((remark) => isExemption(remark) && !/^except §\d+$/.test(remark));
  if (!asks && (isTakenBack || asides.some((aside) => opensScope(aside) && !aside.includes("§")))) return [];

  // "Never commit:" over a list is about the list.
  const isSpelledOut = introduces || /^(?:such as|notably) §/.test(later[0]?.text ?? "");
  const next = isSpelledOut ? later[0]?.text : undefined;
  if (introduces && !asks && ONLY_VERBS.test(directive.body) && !next?.includes("§")) return [];

  // So is the ban in "If they fail, stop. Do not commit." about that case.
  const followsCase = clauses.some((clause) => clause.sentence === sentence - 1 && /^(?:if|when) /.test(clause.text));
  if (followsCase && ONLY_VERBS.test(directive.body) && directive.stance === "deny") return [];

  const earlier = clauses
    .slice(Math.max(0, index - 3), index)
    .map((clause) => [clause.text, ...clause.asides].join(" "));
  const surroundings = {
    wording,
    earlier: earlier.join(" "),
    previous: earlier.at(-1),
    examples: next ? [...asides, next] : asides,
    impliedVerb,
  };
  const rules = bansOf({ ...directive, stance: asks ? "ask" : directive.stance }, surroundings);
  return rules.flatMap((rule) => narrowedBy(remarks, rule));
}

/** What a line advises in the place of its ban can show that the ban is narrower than its words. */
function narrowedBy(remarks: readonly string[], rule: Rule): Rule[] {
  if (rule.denyPaths && remarks.some((remark) => ADDS_TO_IT.test(remark))) return [];

  const suites = rule.denyCommands?.filter((glob) => glob.endsWith("test")) ?? [];
  const allowsSome = remarks.some((remark) => SOME_TESTS.test(remark));
  return [allowsSome ? { ...rule, except: [...(rule.except ?? []), ...suites.map((glob) => `${glob} ?*`)] } : rule];
}

/** "§0 (never §1)" and "§0 (generated, do not edit)". */
function bansInAsides(index: number, wording: Wording): Rule[] {
  const { text = "", asides = [] } = wording.clauses[index] ?? {};
  if (hasCondition(text.replace(/\bonly\b/, "")) || isNegative(text)) return [];

  // "Use §0 (not §1) for the browser tests" rules the command out only for those.
  const isAboutSome = /\b(?:in|under|for|of|on) (?!(?:all )?(?:dependenc|package|install))/.test(withoutEmphasis(text));

  return asides.flatMap((aside) => {
    const hasTool = spansIn(text, wording).some(isCommand) || text.split(" ").some(isProgram);
    const contrast = hasTool && /^not /.test(aside) ? directiveOf(`use it, ${aside}`) : undefined;
    const directive = contrast ?? directiveOf(aside.replace(/^.*[,;—-] (?=never|do not)/, ""));

    const earlier = index === 1 ? `${wording.clauses[0]?.text} ${text}` : text;
    const rules = directive ? bansOf(directive, { wording, earlier, examples: [] }) : [];
    return rules.filter((rule) => !rule.denyContent && (rule.denyPaths || (hasTool && !isAboutSome)));
  });
}

function notePermits(
  reading: Reading,
  clause: Clause,
  wording: Wording,
  directive: Directive | undefined,
  isUnderBan: boolean,
): void {
  const commandsIn = (text: string): string[] =>
    spansIn(text, wording).flatMap((span) => (isLikelyCommand(span) ? [span] : (OPTIONS.get(span) ?? [])));

  const isAgainst = directive !== undefined || isUnderBan;
  const advised = /(?:,|(?<=§\d+)) (?:use|run|prefer) .*/.exec(clause.text)?.[0].replace(/^,? /, "");
  const main = isAgainst ? (directive?.alternative ?? advised ?? "") : clause.text;
  const asides = clause.asides.filter((aside) => !isAgainst || FINE.test(aside) || /^(?:use|run|prefer)\b/.test(aside));

  for (const part of [main, ...asides]) {
    const text = part.split(/✗|\b(?:never|not|no|avoid|without|instead of|rather than|over)\b/)[0] ?? "";
    const isFine = FINE.test(text);

    // A command that a sentence only talks about is not thereby permitted.
    const isShown =
      /^(?:✓ |always |only )?§\d+(?:$|,| or| and| for| to)|\b(?:use|run|with|via|through|prefer|using)\b/.test(text);
    if (isFine || isShown) reading.permits.push(...commandsIn(text));
    const edited = spansIn(TELLS_TO_EDIT.exec(text)?.[1] ?? "", wording).filter(isPath);
    if (edited.length > 0) reading.writes = [...(reading.writes ?? []), ...edited.map(pathGlob)];
    if (isFine) reading.exempts.push(...commandsIn(text), ...spansIn(text, wording).filter(isPath).map(pathGlob));

    if (RECOMMENDS.test(text) || part === directive?.alternative) {
      const tool = /\b(?:use|uses) ([a-z]+)\b/.exec(text)?.[1] ?? "";
      reading.instead ??= commandsIn(text)[0] ?? (isProgram(tool) ? tool : undefined);
    }
  }
}
