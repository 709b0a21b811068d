import { excerpt } from "@idumb/core";
import type { Step } from "../languages.js";
import { collapse } from "../todo/text.js";
import { CONVENTIONAL, type Habit } from "./habit.js";

export interface Work {
  number: number;
  title: string;
  step: Step;
  /** The id in the branch's name, such as `ABC-12`. */
  ticket?: string | undefined;
}

/** The types that suit an implementation, best first, by the first word of its title. */
const TYPES_BY_VERB: [RegExp, string[]][] = [
  [/^(?:fix|bug|repair|correct|resolve|prevent|stop|avoid)(?:es|ed)?\b/i, ["fix", "bugfix", "bug"]],
  [/^(?:document|docs?)\b|^\w+ (?:the )?(?:readme|docs|documentation)\b/i, ["docs", "doc", "chore"]],
  [/^tests?\b|^(?:add|write) (?:\w+ )?tests\b/i, ["test", "tests", "chore"]],
  [/^(?:refactor|rename|extract|simplify|split|move|clean)\b/i, ["refactor", "chore"]],
  [/^(?:speed up|optimi[sz]e)\b/i, ["perf", "refactor", "chore"]],
  [/^(?:bump|upgrade)\b/i, ["chore", "build"]],
];
/** spec-kit's id and markers, as in `T012 [P] [US1]`. */
const MARKERS = /^T\d{3,4}[a-z]?:? (?:\[\w{1,5}\] )*/;

export function usualSubject({ number, step, title }: Work): string {
  return `Task ${number}: ${step} ${excerpt(title, 60)}`;
}

export function subjectFromTemplate(template: string, { number, title, step }: Work): string {
  const values: Record<string, string> = { n: String(number), title, step };

  return collapse(template.replace(/\{(n|title|step)\}/g, (_, name: string) => values[name] ?? ""));
}

export function subjectInHabit(habit: Habit, work: Work): string {
  const title = collapse(work.title).replace(MARKERS, "");

  // A title may be worded as a commit already, as in `fix(api): stop the leak`.
  const [, type, scope, rest] = CONVENTIONAL.exec(title) ?? [];
  const isTyped =
    habit.types !== undefined && /^(?:feat|fix|docs|chore|refactor|test|perf|style|build|ci)$/i.test(type ?? "");
  const words = isTyped && rest ? rest : title;

  let prefix = "";
  if (habit.types) {
    const ownType = isTyped ? type?.toLowerCase() : undefined;
    prefix = `${typeFor(habit, suitedTypes(work.step, words, ownType))}${scopeFor(habit, work, isTyped ? scope : undefined)}: `;
  } else if (habit.ticket && work.ticket) prefix = habit.ticket[0] + work.ticket + habit.ticket[1];

  const stop = habit.hasFullStop ? "." : "";
  const room = habit.maxLength - prefix.length - stop.length;
  return prefix + shortened(phraseOf(work.step, words, habit), room) + stop;
}

function suitedTypes(step: Step, title: string, ownType: string | undefined): string[] {
  // A report or a plan must not set off a release, as `feat` and `fix` do.
  if (step !== "implement") return ["docs", "doc", "chore"];

  const byVerb = TYPES_BY_VERB.find(([verb]) => verb.test(title))?.[1] ?? ["feat", "feature", "add"];
  return ownType ? [ownType, ...byVerb] : byVerb;
}

function typeFor({ types = [], areTypesFixed }: Habit, suited: readonly string[]): string {
  const known = (wanted: string): string | undefined => types.find((type) => type.toLowerCase() === wanted);
  const found = suited.map(known).find(Boolean);
  if (found) return found;

  const [mostUsed = "chore"] = types;
  if (areTypesFixed) return known("chore") ?? mostUsed;

  // A log shows only the types that were needed so far.
  const [best = "chore"] = suited;
  return /^[A-Z]/.test(mostUsed) ? capitalised(best) : best;
}

function scopeFor({ scopes }: Habit, { number, title }: Work, own: string | undefined): string {
  if (!scopes) return "";

  const words = title.toLowerCase().split(/[^\p{L}\p{N}-]+/u);
  const named = scopes.find((scope) => scope === own) ?? scopes.find((scope) => words.includes(scope.toLowerCase()));
  return `(${named ?? scopes[0] ?? `task-${number}`})`;
}

/** Only an ordinary word changes its case. A title that begins with `API` or `iOS` gets the step's name before it. */
function phraseOf(step: Step, title: string, { letterCase }: Habit): string {
  const beginsPlainly = /^\p{L}\p{Ll}+(?:-\p{Ll}+)*(?:[ :,]|\.?$)/u.test(title);
  const words = beginsPlainly ? title.replace(/^./u, (letter) => letter.toLowerCase()) : title;
  const phrase = step === "implement" && beginsPlainly ? words : `${step} ${words}`;

  if (letterCase === "lower") return phrase.toLowerCase();
  return letterCase === "capital" ? capitalised(phrase) : phrase;
}

function capitalised(text: string): string {
  return text.replace(/^./u, (letter) => letter.toUpperCase());
}

/** Cuts after a word where it can, and leaves no punctuation at the end. */
function shortened(text: string, room: number): string {
  const limit = Math.max(room, 10);
  const lastSpace = text.lastIndexOf(" ", limit);
  const end = text.length > limit && lastSpace > limit / 2 ? lastSpace : limit;

  return text.slice(0, end).replace(/[\s.,;:…\uD800-\uDBFF-]+$/, "");
}
