import { asQuestion } from "./bans.js";
import type { Block } from "./blocks.js";
import { banOf } from "./commands.js";
import { hasCondition, isSoft } from "./conditions.js";
import type { Context } from "./context.js";
import { directiveOf, isNegative, labelOf } from "./polarity.js";
import { eventsOfRemark, requirements } from "./prerequisites.js";
import { type Reading, readProse } from "./prose.js";
import { wordingOf } from "./sentences.js";
import { isCommand, isLikelyCommand, isShell, shellLine } from "./spans.js";

/** A bad example is often a sequence, whose ordinary steps are not what is wrong with it. */
const ORDINARY =
  /^(?:cd|cat|git (?:commit -a?m|checkout|switch|status|pull|fetch|diff|log|merge)|git (?:commit|push)$|git add (?![.-]\S*$))|&&|[;|]/;

/** Reads a line of a code block. */
export function readCode({ text, language }: Block, context: Context): Reading {
  const mark = /^[❌✅] */u.exec(text)?.[0] ?? "";
  const { command, comment } = shellLine(text.slice(mark.length));
  const reading: Reading = { rules: [], permits: [], exempts: [] };
  if (!isShell(language)) return reading;

  // A block that names no shell may hold plain words.
  const isRun = language?.endsWith("sh") ? isLikelyCommand(command) : isCommand(command);
  if (!isRun) return readLayout(text) ?? reading;

  const { clauses } = wordingOf(`${mark}; ${comment}`);
  const remarks = clauses.map((clause) => clause.text);
  const own = remarks.map(verdictOf).find(Boolean);
  const isGood = remarks.some((remark) => /^(?:✓|good|correct|ok)/.test(remark));
  const directive = isGood ? undefined : (own ?? context.directive);
  const limits = remarks.filter((remark) => !eventsOfRemark(remark));
  const isLimited =
    context.isConditional || limits.some((remark) => hasCondition(remark) || isSoft(remark) || /^or\b/.test(remark));

  if (directive) {
    const isOrdinary = ORDINARY.test(command) && (directive.isMild || /[&;]/.test(command));
    const ban = isOrdinary || (isLimited && directive.stance === "deny") ? undefined : banOf(command);
    const rules = ban && directive.stance === "ask" ? asQuestion(ban) : ban ? [ban] : [];
    return { ...reading, rules, usedLead: !own, isMild: directive.isMild };
  }

  if (isGood || !context.isNegative) reading.permits.push(command);

  const remarked = clauses.flatMap(({ text, asides }) => [text, ...asides].map(eventsOfRemark)).find(Boolean);
  const before = remarked ?? context.before;
  return before && !isLimited && !context.isTask
    ? { ...reading, rules: requirements([command], before), usedLead: !remarked }
    : reading;
}

/** A drawn tree does not give the whole path, so only a name that can mean nothing else is taken from it. */
function readLayout(text: string): Reading | undefined {
  const [, branches, name = "", remark] = /^([│├└─|` -]*)(\S+) +(?:#|←|<-|—|-) ?(.+)/.exec(text) ?? [];
  const isUnique = /generated|\.gen\.|\.lock$/.test(name) || (!branches && /\w\/\w/.test(name));

  return isUnique ? readProse(wordingOf(`\`${name}\` - ${remark}`), {}) : undefined;
}

function verdictOf(remark: string): ReturnType<typeof labelOf> {
  const directive = directiveOf(remark);
  const isAboutLine = /^(?:run|use|do)(?: this| it)?(?: directly)?$/.test(directive?.body ?? "");
  return labelOf(remark.replace(/^✗ .*/, "✗")) ?? (isAboutLine ? directive : undefined);
}

/** Reads a row: a column such as "Never" bans its cells, and a heading bans the first. */
export function readRow({ cells = [] }: Block, context: Context): Reading {
  const titles = cells.map(({ title }) => wordingOf(title).clauses[0]?.text ?? "");
  const labels = titles.map((title) =>
    labelOf(title.replace(/^(?:not|instead of|do not use|never use|not this)$/, "avoid")),
  );
  const hasLabels = labels.some(Boolean);

  const readings = cells.map(({ text }, column) => {
    const directive = labels[column] ?? (column === 0 && !hasLabels ? context.directive : undefined);
    const isAgainst = directive !== undefined || isNegative(titles[column] ?? "");
    return readProse(wordingOf(text), { directive, isNegative: isAgainst, isConditional: context.isConditional });
  });

  // "| §0 | generated, do not edit |" is one sentence in two cells.
  const joined = readProse(wordingOf(cells.map(({ text }) => text).join(" - ")), {
    isConditional: context.isConditional,
  });
  const rules = [...readings, joined].flatMap((reading) => reading.rules);
  const permits = readings.flatMap((reading) => reading.permits);

  const label = cells[labels.findIndex(Boolean)];
  const instead = readings.find((reading) => reading.rules.length === 0 && reading.instead)?.instead;
  const isMild = readings.some((reading) => reading.isMild);
  return { rules, permits, isMild, exempts: joined.exempts, instead, usedLead: !label && readings[0]?.usedLead };
}
