// Tries a rule on examples. An example does not say whether it is a command, a path or a line, so each kind of rule
// reads it in its own way. The branch is not considered.

import { homedir } from "node:os";
import { excerpt, matchesPattern, type Rule } from "@idumb/core";
import { type Call, nameOf, type Place, readShell } from "../gate/call.js";
import { runsOnlyAfter } from "../shell/exit-status.js";
import { pathsFor, type Step } from "../shell/index.js";
import { commandGlobsOf, faultsOf, pathGlobsOf } from "./faults.js";
import { commandMatch, exceptsCommand, pathMatch } from "./matching.js";
import { readingOf } from "./reads/readers.js";
import { callOfStep } from "./ways.js";

/** A project with no files, so that an example gives one result on every machine. */
const NOWHERE: Place = { root: "/idumb-example", cwd: "/idumb-example", home: homedir() };

/** Why a rule cannot be accepted, in whole sentences: its faults, or else the examples that it gets wrong. */
export function checkExamples(rule: Rule, project: Place = NOWHERE): string[] {
  const faults = faultsOf(rule);
  if (faults.length > 0) return faults;

  const { stops = [], allows = [] } = rule;
  const missed = stops.filter((example) => !stopsExample(rule, example, project) && !stopsPath(rule, example, project));
  const stopped = allows.filter((example) => stopsExample(rule, example, project));

  return [
    ...missed.map((example) => `The rule should stop "${excerpt(example, 120)}", and lets it through.`),
    ...stopped.map((example) => `The rule should allow "${excerpt(example, 120)}", and stops it.`),
  ];
}

/** Whether the rule refuses the example, or asks about it. */
export function stopsExample(rule: Rule, example: string, project: Place = NOWHERE): boolean {
  const place = placeFor(rule, project);
  const call = readShell("example", example, place);

  return (
    stopsCommand(rule, call, place) ||
    (isPathLike(example) && stopsPath(rule, example, project)) ||
    stopsLine(rule, example) ||
    stopsSubject(rule, example, call)
  );
}

/** A rule for one folder is tried in that folder. */
function placeFor({ under = "" }: Rule, project: Place): Place {
  return { ...project, cwd: pathsFor(project.root).join(project.root, under) };
}

/** `cat a.sql` is a command, though it would match `*.sql` as the name of a file. */
function isPathLike(example: string): boolean {
  return !/\s/.test(example.trim()) || /^[\w-][^\s/]*\//.test(example);
}

function stopsPath(rule: Rule, example: string, project: Place): boolean {
  const { resolve } = pathsFor(project.root);
  const path = example.trim().replace(/^~(?=\/)/, () => project.home);

  return [project.root, placeFor(rule, project).cwd].some(
    (folder) => pathMatch(rule, pathGlobsOf(rule), nameOf(resolve(folder, path), project), project) !== undefined,
  );
}

function stopsCommand(rule: Rule, call: Call, place: Place): boolean {
  const { denyCommands = [], askCommands = [], denyPaths = [], askPaths = [] } = rule;
  if (commandMatch(rule, [...denyCommands, ...askCommands], call, place)) return true;
  if (commandMatch(rule, rule.before, call, place) && !runsRequired(rule, call, place)) return true;
  if (exceptsCommand(rule, call, place)) return false;

  const { resolve } = pathsFor(place.root);
  const read = call.acts.flatMap((act) => readingOf(act).paths.map((path) => resolve(act.cwd ?? place.cwd, path)));
  if (read.some((path) => pathMatch(rule, rule.denyReads, nameOf(path, place), place))) return true;

  const written = call.acts.flatMap(({ writes }) => writes);
  return written.some(({ name }) => pathMatch(rule, [...denyPaths, ...askPaths], name, place));
}

/** With no session, only the line itself can show that a command passed, as in `npm test && git commit`. */
function runsRequired({ require = [], before }: Rule, call: Call, place: Place): boolean {
  const isOneOf = (globs: readonly string[] | undefined) => (step: Step) =>
    commandMatch({}, globs, callOfStep({ ...step, writes: [] }), place) !== undefined;

  return require.every((glob) => runsOnlyAfter(call.command ?? "", isOneOf([glob]), isOneOf(before)));
}

function stopsLine({ denyContent = [] }: Rule, example: string): boolean {
  const lines = example.split(/\r?\n/);

  return denyContent.some((source) => lines.some((line) => matchesPattern(source, line)));
}

/** Almost any text fails as a subject, so in a rule of several kinds only a `git commit` is taken for one. */
function stopsSubject(rule: Rule, example: string, call: Call): boolean {
  if (!rule.commitMessage) return false;

  const hasOtherKinds = [commandGlobsOf(rule), pathGlobsOf(rule), rule.denyContent ?? []].flat().length > 0;
  const isGitCommand = call.acts.some(({ words }) => words[0] === "git");
  const words = call.acts.find((act) => act.words.includes("commit"))?.words ?? [];
  const given = words.find((_, at) => /^(-[a-z]*m|--message)$/.test(words[at - 1] ?? ""));

  const message = isGitCommand || hasOtherKinds ? given : example;
  return message !== undefined && matchesPattern(rule.commitMessage, message.split("\n")[0] ?? "") === false;
}
