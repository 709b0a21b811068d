import { splitVerb } from "./actions.js";
import { verbForList } from "./bans.js";
import type { Lead } from "./blocks.js";
import { hasCondition, isSoft, opensScope, withoutOpening } from "./conditions.js";
import { type Directive, directiveOf, isNegative, labelOf } from "./polarity.js";
import { eventsOf, eventsOfRemark } from "./prerequisites.js";
import { isAboutPart, TASK } from "./sections.js";
import { type Clause, wordingOf } from "./sentences.js";

/** What a heading, a label or an introduction says about the lines under it. */
export interface Context {
  /** They are forbidden, or need a question. Its body is the verb that they lack. */
  directive?: Directive;
  /** They are commands to run before these. */
  before?: string[];
  /** They hold only in a case that code cannot tell. */
  isConditional?: boolean;
  /** They are about one kind of task or one part of the project, so what they require is not required of all work. */
  isTask?: boolean;
  /** They are spoken against, whether or not a rule follows. */
  isNegative?: boolean;
  /** The words that gave the sense. */
  lead?: string;
}

const APPROVING =
  /^✓|\b(?:always|good|correct|right|allowed|safe|fine|instead|use|do|prefer\w*|alternatives?|exceptions?)\b/;

/** Labels under which even a ban holds only there. */
const SETTING = /^(?:production|(?:code |pr )?review(?:s|ing)?(?: guidelines)?)$/;
/** After these words come commands that may be run, or that another command runs. */
const NOT_A_STEP = /^or\b|\b(?:runs|one of|useful|alternatively|individually|separately|equivalent|can|may)\b/;

/** Gives nothing for a neutral label such as "Git". */
export function senseOf({ text, asides }: Clause): Context | undefined {
  const label = labelOf(text) ?? asides.map(labelOf).find(Boolean);
  const isLimited = asides.some(
    (aside) => !labelOf(aside) && !eventsOfRemark(aside) && (hasCondition(aside) || isSoft(aside)),
  );
  if (isLimited) return { isConditional: true, isNegative: isNegative(text) };
  if (label) return { directive: label, isNegative: true };

  const before = eventsOf(text) ?? asides.map(eventsOfRemark).find(Boolean);
  if (before) return { before };

  const opening = text.replace(/^(?:files|paths|things) (?:you|to) (?=must|should|never)/, "");
  const directive =
    directiveOf(opening) ??
    asides.map(directiveOf).find((aside) => /^(?:\w+ )?(?:edit|modify|touch)/.test(aside?.body ?? ""));
  const verb = directive && verbForList(directive.body);
  if (directive && verb !== undefined) return { directive: { ...directive, body: verb }, isNegative: true };

  if (opensScope(text) || /\b(?:if|when|mode|sub-?agents?|only|optional\w*)\b/.test(withoutOpening(text)))
    return { isConditional: true, isNegative: isNegative(text) };
  if (isNegative(text)) return { isNegative: true };
  if (SETTING.test(text)) return { isConditional: true };
  if (TASK.test(text)) return { isTask: true };
  return APPROVING.test(text) ? {} : undefined;
}

/** Remembers each lead's sense, as a long list shares its leads. */
export class Contexts {
  private readonly senses = new Map<Lead, Context | undefined>();

  /** The nearest lead that has a sense decides. Past the nearest heading, only a condition or a task still counts. */
  of(leads: readonly Lead[]): Context {
    const nearest = leads.slice(
      Math.max(
        0,
        leads.findLastIndex((lead) => lead.isHeading),
      ),
    );
    let context: Context = {};
    for (const lead of nearest) {
      const sense = this.senseOf(lead);
      context = sense && !(sense.isTask && context.directive) ? sense : this.passedOn(context, lead);
    }

    // A title such as "For contributors" says whom the file is for, and limits nothing.
    const belowTitle = leads.filter((lead) => lead.depth !== 1);
    const senses = belowTitle.map((lead) => this.senseOf(lead));
    const isConditional = senses.some((sense) => sense?.isConditional);
    const isTask =
      senses.some((sense) => sense?.isTask) || belowTitle.some((lead) => lead.isHeading && isAboutPart(lead.text));
    return { ...context, isConditional, isTask };
  }

  /** Under "Never", the bullet "Edit these:" lends its verb to its own bullets, and "Edit the schema" lends nothing. */
  private passedOn(context: Context, { text }: Lead): Context {
    if (context.before && NOT_A_STEP.test(text.slice(0, 200).toLowerCase())) return {};
    if (!context.directive || /\.\**$/.test(text)) return context;

    // A label such as "Git:" keeps the heading's sense. A whole sentence gives the list a sense of its own.
    const words = wordingOf(text.slice(0, 200)).clauses[0]?.text ?? "";
    if (!splitVerb(words).verb && !words.includes("§"))
      return words.split(" ").length > 6 ? { isNegative: true } : context;

    const verb = verbForList(words);
    const lead = `${context.lead}: ${text.replace(/[:*\s]+$/, "")}`;
    return { ...context, lead, directive: verb === undefined ? undefined : { ...context.directive, body: verb } };
  }

  private senseOf(lead: Lead): Context | undefined {
    if (!this.senses.has(lead)) this.senses.set(lead, leadSense(lead.text, lead.isHeading));
    return this.senses.get(lead);
  }
}

/** "Before you push, run the following. Each is quick:" announces its list in a sentence before the last. */
function announcedIn(clauses: readonly Clause[]): Context | undefined {
  const announcement = clauses.find(({ text }) => /\bthe following\b/.test(text));
  const before = announcement && eventsOf(announcement.text);
  return before && { before };
}

function leadSense(written: string, isHeading: boolean): Context | undefined {
  const { clauses } = wordingOf(written.replace(/^\d+[.)] /, ""));
  const last = clauses.at(-1);
  if (!last) return undefined;

  // A sentence with a stop at its end is complete, and lends nothing to the list after it.
  const own = clauses.filter((clause) => clause.sentence === last.sentence);
  const isComplete = !isHeading && !last.introduces && /[.!]\**$/.test(written);
  if (isComplete) return undefined;

  const senses = own.map(senseOf);
  const sense =
    senses.find((each) => each?.isConditional) ??
    senses.findLast((each) => each?.directive ?? each?.before) ??
    senses.findLast(Boolean) ??
    announcedIn(clauses);

  // "Never run §0" over sub-bullets is explained by them, and "Wrong: no filter" describes one example.
  if (sense?.directive && !senses.at(-1)?.directive && own.some(({ text }) => text.includes("§"))) return {};
  if (!isHeading && !last.introduces && last.text.includes("§") && !sense?.before)
    return sense?.isConditional ? sense : {};

  // "Wrong: from the root" finds fault with how the command is run, and not with the command.
  if (sense?.directive?.isMild && /\b(?:from|missing|without|outside|inside)\b/.test(last.text))
    return { isNegative: true };

  const lead = written.replace(/\*\*|__/g, "").replace(/^[^\p{L}`]+|[:\s]+$/gu, "");
  return sense && { ...sense, lead };
}
