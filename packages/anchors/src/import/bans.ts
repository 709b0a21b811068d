import type { Rule } from "@idumb/core";
import { type Action, actionsOf, splitVerb } from "./actions.js";
import { commandRuleOf } from "./commands.js";
import { hasCondition } from "./conditions.js";
import { contentRuleOf } from "./content.js";
import { isPronoun, pathRuleOf, subjectsOf } from "./paths.js";
import { phraseOf } from "./phrases.js";
import type { Directive } from "./polarity.js";
import { spansIn, type Wording } from "./sentences.js";
import { commandGlob, isCommand, isPath, pathGlob } from "./spans.js";

export interface Surroundings {
  wording: Wording;
  /** The clauses of the line before the directive. */
  earlier: string;
  /** The last of them. */
  previous?: string;
  /** Lists that may spell out a general object: brackets, and what follows a colon. */
  examples: readonly string[];
  impliedVerb?: string;
}

const EXCEPT = /,? (?:except(?: for)?|other than|apart from|besides) ((?:§\d+(?:,? (?:and|or) |, )?)+)$/;
const ON_BRANCH = / (?:while )?on (?:the )?(§\d+|main|master)(?: branch)?$/;
const SKIPS = /--no-|skip|hooksPath| -n\b/i;
/** "Never access §0 directly" says how the program is to reach the file. */
const ABOUT_CODE = /^(?:access|read) §\d+ directly$/;
const SECRETS = /^(?:them|(?:real |any )?(?:secrets|credentials|(?:api )?keys))$/;
const KEPT_IN = /^(?:keep|store|put) (?:[a-z]+ ){0,2}(?:secrets|credentials|keys) in (§\d+)/;
const LIST = /^(?:such as |like |including |notably )?§\d+(?:(?:,? (?:and|or) |, | ?\/ ?)(?:everything under )?§\d+)*$/;

/** The rules of a directive. Whatever is not understood in full gives none. */
export function bansOf(directive: Directive, surroundings: Surroundings): Rule[] {
  const { wording } = surroundings;

  const excepted = spansIn(EXCEPT.exec(directive.body)?.[1] ?? "", wording);
  if (!excepted.every((span) => isCommand(span) || isPath(span))) return [];

  const { body, onBranch } = withoutBranch(directive.body.replace(EXCEPT, ""), wording);
  if (hasCondition(body) || ABOUT_CODE.test(body)) return [];

  const earlier = directive.alternative ?? surroundings.earlier;
  const previous = directive.alternative ?? surroundings.previous;
  const written = actionsOf(body, surroundings.impliedVerb);
  const actions = written.flatMap((action, index) => {
    // In "start servers (§0) or run builds (§1)", each action has its own list.
    const hasOwnList = surroundings.examples.length === written.length;
    const examples = hasOwnList ? surroundings.examples.slice(index, index + 1) : surroundings.examples;
    return spelledOut(action, { ...surroundings, earlier, previous, examples });
  });
  const read = actions.map((action) => ({ ...action, rule: ruleOf(action, directive, wording) }));

  // In "§0 or §1 against production", the last words limit both.
  const lastOfGroup = new Map(read.map((action) => [action.group, action]));

  return read.flatMap(({ rule, verb, object, group }) => {
    const last = lastOfGroup.get(group);
    if (!rule || (last && !last.rule && isLimited(verb, last.object))) return [];

    const place = last?.rule?.in;
    const except = [
      ...(rule.except ?? []),
      ...excepted.map((span) => (isCommand(span) ? commandGlob(span) : pathGlob(span))),
    ];
    const limited = { ...rule, except, ...(onBranch && { onBranch }), ...(place && rule.denyContent && { in: place }) };

    // "Avoid new dependencies" leaves room for some, so the user decides.
    const isWish = directive.isMild && phraseOf(verb, object);
    if (isWish && directive.alternative) return [];
    return directive.stance === "ask" || isWish ? asQuestion(limited) : [limited];
  });
}

/** After a verb for files, "in" says where they are, and limits nothing. */
function isLimited(verb: string, object: string): boolean {
  if (verb === "commit" && /^[a-z ]+ (?:(?:from|in) §\d+|with real data)$/.test(object)) return false;

  const limit = /^(?:edit|read)$/.test(verb)
    ? / for /
    : / (?:in|on|for|against|to|from|with|inside|outside|as|at|that) /;

  // "Any other command that writes" widens the list, and a trailer is in a commit anyway.
  return limit.test(object.replace(/^(?:any|other)[a-z ]* that | (?:in|to) commit(?:s| messages?)$/, ""));
}

function withoutBranch(body: string, wording: Wording): { body: string; onBranch?: string[] } {
  const place = ON_BRANCH.exec(body)?.[1] ?? "";
  const branch = spansIn(place, wording)[0] ?? place;

  const isCommandOnBranch = /^(?:main|master|develop)$/.test(branch) && /^(?:run|use) /.test(body);
  return isCommandOnBranch ? { body: body.replace(ON_BRANCH, ""), onBranch: [branch] } : { body };
}

/** Puts names in the place of "it", and of "generated files (§0, §1)". */
function spelledOut(action: Action, { wording, earlier, previous = "", examples }: Surroundings): Action[] {
  const named = (marks: readonly string[]): Action[] => marks.map((object) => ({ ...action, object }));

  const list = examples.find((example) => LIST.test(example))?.match(/§\d+/g);
  if (list && isGeneral(action)) {
    const article = /\b(?:full|whole|entire|all)\b/.test(action.object) && action.verb === "run" ? "bare " : "";
    const isEffect = !/^(?:edit|read|commit|stage|run)$/.test(action.verb) || !action.object;

    // "Never skip the hooks (§0)" may name the way to skip them, or the way to run them.
    const means = list.filter((mark) => action.verb !== "skip" || SKIPS.test(spansIn(mark, wording).join()));
    const commands = isEffect ? means.map((object) => ({ ...action, verb: "use", object })) : [];
    const isMore = action.object !== "" && !action.object.endsWith("server");
    return [...named(list.map((mark) => article + mark)), ...commands, ...(isMore ? [action] : [])];
  }

  // On its own, "never merge" may be about branches or about pull requests.
  if (action.verb === "merge" && !action.object && !wording.clauses.some(({ text }) => /push|commit\b/.test(text)))
    return [];

  // "`main` is protected: never push to it".
  if (/^(?:push|commit)$/.test(action.verb) && action.object === "to it" && /^§\d+ is [^§]*$/.test(previous))
    return named([`to ${previous.split(" ")[0]}`]);

  if (action.verb === "commit" && SECRETS.test(action.object)) {
    const kept = KEPT_IN.exec(previous)?.[1] ?? "";
    const marks =
      [kept, ...examples.filter((example) => !/tracked|committed|checked in/.test(example))].join(" ").match(/§\d+/g) ??
      [];
    const files = marks.filter((mark) => /^\.env(?:\.local)?$/.test(spansIn(mark, wording).join()));
    if (files.length === 1) return named(files);
  }

  // "Commit to a branch, never to main" leaves its verb out.
  if (!action.verb && /^(?:to|on) /.test(action.object)) {
    const nearest = [previous, earlier].find((each) => /\b(?:push|commit|work)/.test(each)) ?? "";
    const verb = /\bpush/.test(nearest) ? "push" : nearest && "commit";
    return [{ ...action, verb }];
  }

  const refersBack =
    isPronoun(action.object) && (action.object ? /^(?:edit|read|commit)$/.test(action.verb) : action.verb === "edit");
  if (refersBack) return named(subjectsOf(earlier, wording));

  // "`.env` holds keys; never commit" is about the file.
  if (action.verb === "commit" && !action.object && earlier.includes("§")) return named(subjectsOf(earlier, wording));

  const isAboutCommand = /^(?:run|use)$/.test(action.verb) && /^(?:it|this|this command)?$/.test(action.object);
  return isAboutCommand && /^§\d+(?:$| [^§]*$)/.test(earlier) ? named(earlier.match(/§\d+/) ?? []) : [action];
}

/** Does the object name a whole kind of file or command, of which a list can give the members? */
export function isGeneral({ verb, object }: Pick<Action, "verb" | "object">): boolean {
  if (
    /§|\b(?:existing|old|applied|released|merged|sections?|blocks?|entries|parts?|in|on|against|outside)\b/.test(object)
  )
    return false;
  if (/^(?:edit|read|commit|stage)$/.test(verb) && object) {
    return /generat|vendor|^what .* writes?$|\b(?:files?|lockfiles?|director(?:y|ies)|folders?|paths|output|artifacts|secrets|these|following)$/.test(
      object,
    );
  }
  return /^(?:|these|the following|.*\b(?:commands?|operations|servers?|suite|hooks|builds?|scripts|managers|watchers|processes|migrations|deploys|deployments)(?: like| such as)?)$/.test(
    object,
  );
}

/** The verb that a sentence such as "Never edit these files:" lends to the list under it. */
export function verbForList(body: string): string | undefined {
  const last = actionsOf(body).at(-1) ?? splitVerb(body);
  if (hasCondition(body) || !isGeneral(last)) return undefined;
  return /^(?:run|use|edit|read|commit|)$/.test(last.verb) ? last.verb : undefined;
}

function ruleOf(action: Action, { isMild }: Directive, wording: Wording): Rule | undefined {
  const rule = commandRuleOf(action, wording) ?? pathRuleOf(action, wording);
  return rule ?? (isMild ? undefined : contentRuleOf(action, wording));
}

/** The language has no question about a read or about content. */
export function asQuestion({ denyCommands, denyPaths, denyReads, denyContent, ...rest }: Rule): Rule[] {
  if (denyCommands) return [{ askCommands: denyCommands, ...rest }];
  return denyPaths ? [{ askPaths: denyPaths, ...rest }] : [];
}
