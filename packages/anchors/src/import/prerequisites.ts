import type { Rule } from "@idumb/core";
import { hasCondition, isSoft, opensScope, withoutOpening, withoutReason } from "./conditions.js";
import { isNegative } from "./polarity.js";
import { type Clause, pattern, spansIn, type Wording } from "./sentences.js";
import { canBeCommand, isCommand, isLikelyCommand, simpleCommands } from "./spans.js";

const PULL_REQUEST = "(?:prs?|pull requests?)";
const EVENT =
  `(?:(?:you |each |every |any |a |the |git |making |creating |opening |submitting |raising |sending |proposing |filing |create |open |submit |make |your )*
  (?:commit(?:s|ting)?|being committed|push(?:es|ing)?|${PULL_REQUEST})|submitting|merging)(?: (?:any |your |all |the )?(?:code changes|changes?|code|work|anything|(?<=pushing )commits))?
  (?: for review| to (?:github|git|origin|any branch|(?:the )?remote))?`.replace(/\n\s*/g, "");
const EVENTS = `(${EVENT}(?:(?:,? (?:or|and) |, |/)${EVENT})*)`;

/** Such as "handing off", which no command stands for. */
const OTHER_EVENT = "(?!(?:if|when)\\b)[a-z]+(?: (?!(?:if|when|for|in|on|to)\\b)[a-z]+){0,3}";

const BEFORE = pattern`\b(?:before|prior to) (?:${OTHER_EVENT}(?: or |/))??${EVENTS}(?: or ${OTHER_EVENT})?(?=$|,| checklist$| always| run| verify| check that| you must| make sure| ensure| and (?:fix|ensure|make sure))`;
const WITHOUT = pattern`^(?:never|do not) ${EVENTS} (?:without|before|until) (?:first )?(?:running |passing )?(§.*)`;
const ONLY_AFTER = pattern`^(?:(?:never|do not) ${EVENTS} (?:unless|if(?=.* fails?$))|only ${EVENTS} (?:after|once|when|if))
  (?: running)? (§\d+(?:(?:,? and |, )§\d+)*)(?: pass(?:es)?| succeeds?| fails?)?$`;
const OTHER_TIMES = / (?:(?:at the end|after) [^§]* and|after (?:making changes|editing code),) (?=before)/;
/** A second demand after the event, which names no command. */
const AND_ALSO = / and (?:include|add|address|resolve|note|report|mention|keep|update|commit) (?:(?!before )[^§])*$/;
const CLEANLY = / (?:without|with no) (?:any )?(?:warnings|errors|failures)\b/;
const CHECKLIST =
  /^(?:pre-|(?=\w+ checklist))(commit|push|pr|submission) (?:checklist|requirements|steps|checks \(required\))$/;
const MUST_PASS = /^(?:all |every |each )?(commit|push|pr|pull request)s? must pass (§.*)/;
const REMARK =
  /^(?:(?:(?:always|must|do|run|pass|this|these|it|all|checks|required|mandatory) )+|(?:run|format|lint) (?:[a-z]+ ){1,4})(?=before )/;
/** What a check is for, or where it is run, neither of which limits it. */
const GLOSS =
  / (?:in|from) (?:the )?(?:\w+ )?(?:root|order)| for (?:formatting|linting|type[ -]?checking|lint|style|types)\b| (?:that )?ci runs\b/g;
const NARROWED =
  /\b(?:or|one of|for|relevant|affected|changed|touched|touching|appropriate|applicable|such as|runs|automatically|hooks?|can|may|from|in|inside)\b/;
/** Words beside a check that keep it to some changes or some machines. */
const FOR_SOME = /\b(?:for|on) (?!all |any |every )(?:\S+ ){1,3}(?:changes|files)\b|\b(?:windows|linux|macos)\b/;
/** In a list of checks, what to do when one fails. */
const REMEDY = /^(?:fix|auto-?fix|update|regenerate)\b/;
/** A command that sets up, looks around, never ends or holds a placeholder. */
const NO_CHECK = pattern`\?\*|path/to|^(?:git|gh|cd|cat|grep|rg|find|ls|rm|cp|mv|source) |^(?:npm ci|uv sync)\b|compose up\b
  |\b(?:dev|start|serve|preview|watch|install|changeset)$`;

/** The commands that "before you push" is about, if the words say so with no further condition. */
export function eventsOf(text: string): string[] | undefined {
  const events = BEFORE.exec(text)?.[1] ?? CHECKLIST.exec(text)?.[1];
  const rest = withoutOpening(text).replace(BEFORE, "").replace(", run", " run");
  if (!events || hasCondition(rest) || isSoft(rest) || isNegative(rest) || opensScope(rest)) return undefined;

  return NARROWED.test(withoutReason(rest).replace(GLOSS, "")) ? undefined : commandsOf(events);
}

/** The same for a remark on a command that stands beside it, as in "§0 (run before committing)". */
export function eventsOfRemark(remark: string): string[] | undefined {
  return REMARK.test(remark) ? eventsOf(remark.replace(/; ci .*/, "")) : undefined;
}

function commandsOf(events: string): string[] {
  return [
    ...(/(?<!pushing )commit/.test(events) ? ["git commit"] : []),
    ...(/push/.test(events) ? ["git push"] : []),
    ...(/\bprs?\b|pull|submi[ts]/.test(events) && !/submit\w* (?:a )?commit/.test(events) ? ["gh pr create"] : []),
    ...(/merging/.test(events) ? ["gh pr merge"] : []),
  ];
}

/** Reads "run X before Y". `inherited` is the Y of a heading or a label above the clause. */
export function prerequisitesOf(clause: Clause, wording: Wording, inherited?: string[]): Rule[] {
  const worded = clause.text.replace(/(?<=\bbefore (?:any |every |each )?)(?:running )?§\d+/, (mark) => {
    return /^git (commit|push)$/.exec(spansIn(mark, wording).join())?.[1] ?? mark;
  });
  const direct = worded.replace(/^(?:never|do not) skip (?:running )?(?=§)/, "run ").replace(/, (?=run\b)/, " ");
  const text = withoutReason(direct.replace(OTHER_TIMES, " ").replace(CLEANLY, "").replace(AND_ALSO, ""));
  const limits = clause.asides.filter((aside) => !eventsOfRemark(aside));
  if (limits.some((aside) => hasCondition(aside) || /^or\b/.test(aside))) return [];
  if (remarksOn(clause, wording).some((remark) => FOR_SOME.test(remark))) return [];

  const without = WITHOUT.exec(text) ?? MUST_PASS.exec(text);
  if (without) {
    const isPlain = !NARROWED.test(without[2] ?? "") && !hasCondition(without[2] ?? "");
    return isPlain ? requirements(spansIn(text, wording).filter(isCommand), commandsOf(without[1] ?? "")) : [];
  }

  const gate = ONLY_AFTER.exec(text);
  if (gate) return requirements(spansIn(text, wording).filter(isLikelyCommand), commandsOf(gate[1] ?? gate[2] ?? ""));

  const remarked = [text, ...clause.asides].map(eventsOfRemark).find(Boolean);
  const subject = commandRemarkedOn(clause, wording);
  if (remarked && subject) return requirements([subject], remarked);

  const own = eventsOf(text);
  const isPlain = !hasCondition(text) && !isNegative(text) && !isSoft(text) && !NARROWED.test(text.replace(GLOSS, ""));
  const isStep = isPlain && !REMEDY.test(text);
  const before = own ?? (isStep ? inherited : undefined);
  if (
    !before ||
    !/^(?:✓ )?(?:always )?§|^(?:always )?use §\d+ (?:to \w+ )?before|\b(?:run|by running|execute|pass(?:es)?|succeeds?|is green|ensure|make sure|with)\b/.test(
      text,
    )
  )
    return [];

  const listed = clause.asides.filter((aside) =>
    /^(?:use |run |via )?(?:§\d+(?:, | and )?)+(?: to check)?$/.test(aside),
  );
  const named = text.includes("§") ? text : listed.join(" ");
  const isRun = (span: string): boolean =>
    isCommand(span) ||
    (/^(?:✓ )?§|\b(?:run|execute)\b|§\d+ pass/.test(text) && isLikelyCommand(span)) ||
    (/\brun §/.test(text) && span.includes(" ") && canBeCommand(span));
  return requirements(spansIn(named, wording).filter(isRun), before);
}

/** A clause with the words around it that name no command of their own. */
function remarksOn(clause: Clause, { clauses }: Wording): string[] {
  const neighbours = clauses.filter(({ sentence }) => sentence === clause.sentence).map(({ text }) => text);
  return [clause.text, ...[...clause.asides, ...neighbours].filter((text) => !text.includes("§"))];
}

/** The command that a line opens with, if the line names nothing else and sets no condition on the way to `clause`. */
function commandRemarkedOn(clause: Clause, { clauses, spans }: Wording): string | undefined {
  const [command = ""] = spans;
  const between = clauses.slice(0, clauses.indexOf(clause) + 1).map(({ text }) => text.replace(BEFORE, ""));
  const isPlain = !between.some((text) => hasCondition(text) || isSoft(text) || isNegative(text));

  // A label of one word, such as "Format:", may stand before it.
  const opensLine =
    /^(?:[a-z]+ )?§0(?: |$)/.test(between.join(" ")) && between.some((text) => /^§0(?:$| is )/.test(text));
  return spans.length === 1 && opensLine && isPlain && isLikelyCommand(command) ? command : undefined;
}

/** One rule for each command, since a rule for a command that cannot be run as written would never be met. */
export function requirements(lines: readonly string[], before: string[]): Rule[] {
  return lines
    .filter((line) => !/\||^cd /.test(line))
    .flatMap(simpleCommands)
    .filter((command) => !NO_CHECK.test(command.replace("build:dev", "")))
    .map((command) => ({ require: [command], before }));
}
