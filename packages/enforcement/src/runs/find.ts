// Finds the checks that a command line runs. The gate never reads this, so it allows nothing.

import { join } from "node:path";
import type { Call } from "../gate/call.js";
import type { Expansion } from "../indirection/expand.js";
import { ProjectFiles } from "../indirection/launch.js";
import { exitProvesSuccess, runsOnlyAfter } from "../shell/exit-status.js";
import { analyzeShell, type Step } from "../shell/index.js";
import { list } from "../shell/text.js";
import { laterEditsOf, repeatsAfterEdit } from "./later-edits.js";
import { cutsOf, neverFail, statusEchoOf } from "./plumbing.js";
import { type Recognized, recognize } from "./recognize.js";
import type { CheckKind, CheckPart, CheckRun, Coverage } from "./types.js";

/** Each check costs a pass over its line, so more than these are judged together. */
const MAX_TOLD_APART = 6;
const MAX_DEPTH = 10;
const MANIFESTS = list("package.json Cargo.toml go.mod go.work pyproject.toml pom.xml settings.gradle Makefile");

/** A command that the user's settings name as a check, and what it checks if its words do not tell. */
export interface ConfiguredCheck {
  command: string;
  kind: CheckKind;
}

export interface CheckSearch {
  root: string;
  configured: readonly ConfiguredCheck[];
  /** Reads the scripts that the call starts. It is asked only when there is one. */
  expand: () => Promise<Expansion>;
}

type Action = Omit<Step, "targets">;

/** Shell code: the line itself, or a script that it starts. */
interface Code {
  command: string;
  acts: readonly Action[];
  inner: Expansion["inner"];
}

/** The checks of one piece of code. */
interface Found extends Pick<CheckRun, "parts" | "ownsFailure"> {
  /** The steps that start them. */
  starters: Action[];
}

export async function findChecks(call: Call, search: CheckSearch): Promise<CheckRun | undefined> {
  const { command, acts } = call;
  if (!command) return undefined;

  const startsScript = acts.some((act) => act.effect !== "reads" && recognize(act)?.type === "script");
  const code: Code = { command, acts, inner: startsScript ? (await search.expand()).inner : [] };
  const { parts, ownsFailure, starters } = checksIn(code, 0, search);

  const whole = search.configured.find((check) => check.command.trim() === command.trim());
  const [first] = starters;
  if (!first) return whole && { command, parts: [partOf({ kinds: [whole.kind], isNarrow: false })], ownsFailure: true };

  const later = code.acts.slice(code.acts.indexOf(first) + 1);
  const afterLast = acts.slice(acts.findLastIndex((act) => starters.includes(act)) + 1);
  const isComparison = !whole && repeatsAfterEdit(acts, (act) => starters.includes(act));
  return {
    command,
    parts: whole ? parts.map((part) => ({ ...part, isNarrow: false })) : parts,
    ownsFailure,
    echo: statusEchoOf(command, isOneOf(starters, acts)),
    ...cutsOf(later),
    laterEdits: whole || isComparison ? undefined : laterEditsOf(afterLast),
    ...(isComparison && { isComparison }),
  };
}

/** `search` is given for the line itself, and not for the scripts below it. */
function checksIn(code: Code, depth: number, search?: CheckSearch): Found {
  const { command, acts } = code;

  const groups = acts.flatMap((act) => {
    const own = checksOfStep(act, code, depth);
    const parts = search ? placed(act, own.parts, search) : own.parts;
    return parts.length > 0 ? { act, parts, ownsFailure: own.ownsFailure } : [];
  });
  const starters = groups.map(({ act }) => act);
  const [first] = starters;
  if (!first) return { parts: [], ownsFailure: true, starters };

  const provesAll = exitProvesSuccess(command, isOneOf(starters, acts));
  const areFew = groups.length > 1 && groups.length <= MAX_TOLD_APART;

  const parts = groups.flatMap(({ act, parts: own }, at) => {
    const isThis = isOneOf([act], acts);
    const next = starters[at + 1];

    const isProven = provesAll || (areFew && exitProvesSuccess(command, isThis));
    const guardsNext = areFew && next !== undefined && runsOnlyAfter(command, isThis, isOneOf([next], acts));

    return own.map((part) => ({
      ...part,
      isProvenByExit: part.isProvenByExit && isProven,
      guardsNext: part === own.at(-1) ? guardsNext && part.isProvenByExit : part.guardsNext,
    }));
  });

  const others = acts.slice(acts.indexOf(first)).filter((act) => !starters.includes(act));
  return { parts, ownsFailure: neverFail(others) && groups.every((group) => group.ownsFailure), starters };
}

function checksOfStep(act: Action, { inner }: Code, depth: number): Omit<Found, "starters"> {
  const found = depth < MAX_DEPTH ? recognize(act) : undefined;
  if (!found || found.type === "other-work") return { parts: [], ownsFailure: true };
  if (found.type === "program") return { parts: [partOf(found)], ownsFailure: true };

  if (found.type === "code") {
    const { steps } = analyzeShell(found.code, { cwd: "/", home: "/" });
    return checksIn({ command: found.code, acts: steps, inner: [] }, depth + 1);
  }

  const scripts = inner
    .filter(({ startedBy, isProgram }) => startedBy === act && !isProgram)
    .map(({ call, inner: deeper }) => ({ command: call.command ?? "", acts: call.acts, inner: deeper }));
  return checksOfScript(found, scripts, depth);
}

/** A script checks what its code does, and what its name promises besides. */
function checksOfScript(
  { named, isNarrow }: Extract<Recognized, { type: "script" }>,
  scripts: Code[],
  depth: number,
): Omit<Found, "starters"> {
  const inside = scripts.map((script) => checksIn(script, depth + 1));
  const parts = inside.flatMap((found) => found.parts);

  if (named.length === 0) {
    const narrowed = parts.map((part) => ({ ...part, isNarrow: part.isNarrow || isNarrow }));
    return { parts: narrowed, ownsFailure: inside.every(({ ownsFailure }) => ownsFailure) };
  }

  const work = scripts.flatMap(({ acts }) => acts).filter(({ effect, words }) => effect === "unknown" && words.length);
  const onlyWatches = work.length > 0 && work.every((act) => recognize(act)?.type === "other-work");
  if (onlyWatches) return { parts: [], ownsFailure: true };

  const seen = new Set(parts.flatMap(({ kinds }) => kinds));
  const promised = named
    .filter(({ kinds, isGeneral }) => (isGeneral ? seen.size === 0 : !kinds.some((kind) => seen.has(kind))))
    .map((each) => ({ ...partOf(each), isProvenByExit: scripts.every(handsOnStatus) }));

  // The files that the project's own `test` script names are all its tests.
  const isLimited = isNarrow || named.every((each) => each.isNarrow);
  return { parts: [...parts, ...promised].map((part) => ({ ...part, isNarrow: isLimited })), ownsFailure: true };
}

/** Whether a script fails when the last program in it that iDumb does not know does. */
function handsOnStatus({ command, acts }: Code): boolean {
  const last = acts.findLast(({ effect, words }) => effect === "unknown" && words.length > 0);

  return !last || exitProvesSuccess(command, isOneOf([last], acts));
}

/** Adds what the settings and the folder say about a step of the line itself. */
function placed(act: Action, parts: CheckPart[], { root, configured }: CheckSearch): CheckPart[] {
  const starts = ({ command }: ConfiguredCheck): boolean =>
    act.spellings.some((spelling) => `${spelling} `.startsWith(`${command} `));
  const setting = recognize(act)?.type === "other-work" ? undefined : configured.find(starts);
  const isExact = setting !== undefined && act.spellings.includes(setting.command);

  const known = parts.length === 0 && setting ? [partOf({ kinds: [setting.kind], isNarrow: !isExact })] : parts;
  const isElsewhere = act.cwd !== undefined && !new ProjectFiles(root).holds(act.cwd);
  if (known.length === 0 || isElsewhere) return [];

  const isAside = isInOnePackage(act.cwd, root);
  return known.map((part) => ({ ...part, isNarrow: isAside || (part.isNarrow && !isExact) }));
}

/** A root with no manifest may keep its whole project one folder down. */
function isInOnePackage(cwd: string | undefined, root: string): boolean {
  const files = new ProjectFiles(root);
  if (cwd === undefined || files.nameOf(cwd) === "") return false;

  const isDeep = files.nameOf(cwd).includes("/");
  return isDeep || MANIFESTS.some((name) => files.read(join(root, name)) !== undefined);
}

function partOf({ kinds, isNarrow }: Coverage): CheckPart {
  return { kinds, isNarrow, isProvenByExit: true, guardsNext: false };
}

/** The exit status is followed without the code's variables, so a step whose words differ is known by its program. */
function isOneOf(chosen: readonly Action[], all: readonly Action[]): (step: Step) => boolean {
  const lineOf = ({ words }: Pick<Step, "words">): string => words.join(" ");
  const chosenLines = new Set(chosen.map(lineOf));
  const allLines = new Set(all.map(lineOf));
  const programs = new Set(chosen.map(({ words }) => words[0]));

  return (step) => {
    const line = lineOf(step);
    return allLines.has(line) ? chosenLines.has(line) : programs.has(step.words[0]) || step.kind === "inline";
  };
}
