import { askGit } from "../board/git.js";
import { type CommitlintConfig, readCommitlint } from "./commitlint.js";

const USUAL_TYPES = ["feat", "fix", "docs", "chore", "refactor", "test", "perf", "style", "build", "ci", "revert"];
const ANGULAR_TYPES = USUAL_TYPES.filter((type) => type !== "chore");
const SAMPLE = 50;
const MIN_COMMITS = 3;
const MOST = 0.6;

export const CONVENTIONAL: RegExp = /^([A-Za-z]{2,12})(?:\(([^()]{1,60})\))?!?: (\S.*)$/;
const TICKET = /^(\[?)[A-Z][A-Z\d]{1,9}-\d+(\]?:? )(\S.*)$/;
/** iDumb's own commits, by their trailer or else their subject. */
const OWN_TRAILER = /^Task: \d+ \((?:research|plan|implement)\)$/m;
const OWN_SUBJECT = /^(?:Task \d+|chore(?:\(task-\d+\))?): (?:research|plan|implement) /;
/** What git, a forge or a template words says nothing of how people write here. */
const AUTOMATIC = /^(?:Merge |Revert "|(?:fixup|squash|amend)! |(?:initial|first) commit|v?\d+\.\d+\.\d+\S*$)/i;

/** How a repository words the subjects of its commits. */
export interface Habit {
  /** Present for Conventional Commits. The most used come first. */
  types?: string[];
  /** A config allows no type but these. */
  areTypesFixed?: boolean;
  /** Present if a subject must have a scope. It may be empty. */
  scopes?: string[];
  /** What stands before and after a ticket's id at the start of a subject. */
  ticket?: [string, string];
  letterCase: "capital" | "small" | "lower";
  hasFullStop: boolean;
  maxLength: number;
  maxBodyLine?: number;
}

export const CONVENTIONAL_HABIT: Habit = { types: USUAL_TYPES, letterCase: "small", hasFullStop: false, maxLength: 72 };

/** A commitlint config counts before the log. Undefined if the log is short, or of no one kind. */
export async function habitOf(root: string): Promise<Habit | undefined> {
  const [config, subjects] = await Promise.all([readCommitlint(root), peoplesSubjects(root)]);
  const logged = habitInLog(subjects);

  return config ? habitInConfig(config, logged, subjects) : logged;
}

async function peoplesSubjects(root: string): Promise<string[]> {
  const options = ["--no-merges", "--no-show-signature", "--encoding=UTF-8", "-z", "--format=%an%n%s%n%b"];
  const log = (await askGit(root, "log", `--max-count=${SAMPLE * 10}`, ...options)) ?? "";

  const subjects = log.split("\0").flatMap((record) => {
    const [author = "", subject = ""] = record.split("\n", 2);
    const isOwn = OWN_SUBJECT.test(subject) || OWN_TRAILER.test(record);

    // A forge adds the number of the pull request when it squashes.
    return isOwn || !subject || author.endsWith("[bot]") || AUTOMATIC.test(subject)
      ? []
      : subject.replace(/ \(#\d+\)$/, "");
  });
  return subjects.slice(0, SAMPLE);
}

function habitInLog(subjects: readonly string[]): Habit | undefined {
  if (subjects.length < MIN_COMMITS) return undefined;
  const isMost = (some: readonly unknown[]): boolean => some.length >= subjects.length * MOST;
  const matching = (pattern: RegExp): RegExpExecArray[] =>
    subjects.map((subject) => pattern.exec(subject)).filter((match) => match !== null);
  const maxLength = lengthOf(subjects);

  // In `parser: fix a crash`, the prefix is a part of the program, and no type.
  const typed = matching(CONVENTIONAL);
  const usual = typed.filter(([, type = ""]) => USUAL_TYPES.includes(type.toLowerCase()));
  if (isMost(typed) && usual.length * 2 >= typed.length) {
    const scopes = typed.flatMap(([, , scope]) => scope ?? []);
    const types = byFrequency(typed.map(([, type = ""]) => type));
    const wording = wordingOf(typed.map((match) => match[3] ?? ""));

    return { types, ...(scopes.length === typed.length && { scopes: byFrequency(scopes) }), ...wording, maxLength };
  }

  const ticketed = matching(TICKET);
  if (isMost(ticketed)) {
    const [, before = "", after = " "] = ticketed[0] ?? [];
    return { ticket: [before, after], ...wordingOf(ticketed.map((match) => match[3] ?? "")), maxLength };
  }

  const isPlain = isMost(matching(/^\p{Lu}[\p{L}'-]* \S/u)) || isMost(matching(/^\p{Ll}[\p{L}'-]* \S/u));
  return isPlain ? { ...wordingOf(subjects), maxLength } : undefined;
}

function wordingOf(texts: readonly string[]): Pick<Habit, "letterCase" | "hasFullStop"> {
  const mostMatch = (pattern: RegExp): boolean => texts.filter((text) => pattern.test(text)).length * 2 > texts.length;

  return { letterCase: mostMatch(/^\p{Lu}/u) ? "capital" : "small", hasFullStop: mostMatch(/[^.]\.$/) };
}

/** The lowest of the customary limits that nine subjects in ten keep. A few short ones may be chance. */
function lengthOf(subjects: readonly string[]): number {
  const limits = subjects.length >= 5 ? [50, 72] : [72];
  const isKept = (limit: number): boolean =>
    subjects.filter(({ length }) => length <= limit).length >= subjects.length * 0.9;

  return limits.find(isKept) ?? 100;
}

function byFrequency(words: readonly string[]): string[] {
  const countOf = (word: string): number => words.filter((other) => other === word).length;

  return [...new Set(words)].sort((a, b) => countOf(b) - countOf(a));
}

function habitInConfig(config: CommitlintConfig, logged: Habit | undefined, subjects: readonly string[]): Habit {
  const required = (name: string): string[] | undefined => {
    const rule = config.rule(name);
    return rule && !rule.isOff && !rule.isNever && rule.values.length > 0 ? rule.values : undefined;
  };
  const limit = (name: string): number => Number(required(name)?.[0]) || Number.POSITIVE_INFINITY;

  const isAngular = config.text.includes("config-angular");
  const isComputed = config.rule("type-enum")?.values.length === 0;
  const types =
    required("type-enum") ?? (isComputed ? logged?.types : undefined) ?? (isAngular ? ANGULAR_TYPES : USUAL_TYPES);

  const scopeEmpty = config.rule("scope-empty");
  const loggedScopes = byFrequency(subjects.flatMap((subject) => CONVENTIONAL.exec(subject)?.[2] ?? []));
  const needsScope = scopeEmpty?.isNever && !scopeEmpty.isOff;

  // The shortest prefix is `ci: `, so a header of this length has a short enough subject.
  const subjectLimit = limit("subject-max-length") + "ci: ".length;
  const headerLimit = required("header-max-length") ? limit("header-max-length") : isAngular ? 72 : 100;

  return {
    types,
    areTypesFixed: true,
    ...(needsScope && { scopes: required("scope-enum") ?? loggedScopes }),
    letterCase: caseInConfig(config, logged),
    hasFullStop: required("subject-full-stop") !== undefined,
    maxLength: Math.min(headerLimit, subjectLimit),
    maxBodyLine: Math.min(limit("body-max-line-length"), limit("footer-max-line-length")),
  };
}

/** The presets forbid a capital at the start. */
function caseInConfig(config: CommitlintConfig, logged: Habit | undefined): Habit["letterCase"] {
  const rule = config.rule("subject-case");
  if (!rule) return "small";

  const names = (pattern: RegExp): boolean => rule.values.some((value) => pattern.test(value));
  if (rule.isOff) return (logged?.types && logged.letterCase) ?? "small";
  if (rule.isNever) return names(/^lower/) && !names(/^sentence/) ? "capital" : "small";

  return names(/^sentence/) ? "capital" : "lower";
}
