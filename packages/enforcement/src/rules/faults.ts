// What is wrong with a rule as it is written, whatever call it meets.

import { excerpt, matchesPattern, patternProblem, type Rule } from "@idumb/core";

/** How the reader writes a field: as an option of `anchor add`, or as a key in the file. */
export type Spelling = (field: keyof Rule) => string;

const COMMAND_KINDS = ["denyCommands", "askCommands", "before"] as const;
const PATH_KINDS = ["denyPaths", "askPaths", "denyReads"] as const;
const KINDS = [...COMMAND_KINDS, ...PATH_KINDS, "require", "denyContent", "commitMessage"] as const;
const QUALIFIERS = ["except", "onBranch", "instead", "stops", "allows"] as const;
const REGULAR_EXPRESSIONS = ["denyContent", "commitMessage"] as const;
const MAX_GLOB_LENGTH = 300;
const MAX_EXAMPLE_LENGTH = 2000;

export function valuesOf(rule: Rule, field: keyof Rule): string[] {
  return [rule[field] ?? []].flat();
}

export function commandGlobsOf(rule: Rule): string[] {
  return COMMAND_KINDS.flatMap((field) => valuesOf(rule, field));
}

export function pathGlobsOf(rule: Rule): string[] {
  return PATH_KINDS.flatMap((field) => valuesOf(rule, field));
}

/** Why a rule makes no sense, in whole sentences. Empty if it does. */
export function faultsOf(rule: Rule, spell: Spelling = String): string[] {
  const badValues = valueFaults(rule, spell);

  return [...missingPartners(rule, spell), ...(badValues.length > 0 ? badValues : patternFaults(rule, spell))];
}

function missingPartners(rule: Rule, spell: Spelling): string[] {
  const has = (field: keyof Rule): boolean => valuesOf(rule, field).length > 0;
  const faults: string[] = [];

  if (has("in") && !has("denyContent")) {
    faults.push(`${spell("in")} names the files that ${spell("denyContent")} looks at, and does nothing without it.`);
  }
  if (has("require") && !has("before")) {
    faults.push(`${spell("require")} needs ${spell("before")}, the command that has to wait for it.`);
  }
  if (has("before") && !has("require")) {
    faults.push(`${spell("before")} needs ${spell("require")}, the command that has to pass first.`);
  }
  if (faults.length > 0) return faults;

  const qualifier = QUALIFIERS.find(has);
  if (qualifier && !KINDS.some(has)) {
    return [`${spell(qualifier)} needs a rule to apply to, such as ${spell("denyCommands")} or ${spell("denyPaths")}.`];
  }

  for (const [deny, ask] of [
    ["denyCommands", "askCommands"],
    ["denyPaths", "askPaths"],
  ] as const) {
    const both = rule[deny]?.find((glob) => rule[ask]?.includes(glob));
    if (both) faults.push(`"${excerpt(both, 80)}" has both ${spell(deny)} and ${spell(ask)}. Keep one of them.`);
  }

  const circular = rule.require?.find((glob) => rule.before?.includes(glob));
  if (circular) faults.push(`"${excerpt(circular, 80)}" would have to pass before it may run.`);

  return faults;
}

function valueFaults(rule: Rule, spell: Spelling): string[] {
  return [...KINDS, ...QUALIFIERS, "in" as const].flatMap((field) => {
    const values = valuesOf(rule, field);
    if (values.some((value) => value.trim() === "")) return `${spell(field)} is empty.`;

    const isGlob = !["stops", "allows", ...REGULAR_EXPRESSIONS].includes(field);
    const limit = isGlob ? MAX_GLOB_LENGTH : MAX_EXAMPLE_LENGTH;
    return values.some(({ length }) => length > limit) ? `${spell(field)} can have at most ${limit} characters.` : [];
  });
}

function patternFaults(rule: Rule, spell: Spelling): string[] {
  return REGULAR_EXPRESSIONS.flatMap((field) =>
    valuesOf(rule, field).flatMap((source) => {
      const problem = patternProblem(source) ?? (matchesAnything(source) ? "matches any text at all" : undefined);
      return problem ? `${spell(field)} "${excerpt(source, 80)}" ${problem}.` : [];
    }),
  );
}

/** A stray `|`, or a `*` meant as in a glob, gives such an expression. */
function matchesAnything(source: string): boolean {
  return ["", "x", "Some words.", "\u0001".repeat(500)].every((line) => matchesPattern(source, line));
}
