// `require` and `before`: a command must have passed, since the last change to a file, before another runs.

import { type Anchor, type AnchoredRule, escapeMarkers, Refusal } from "@idumb/core";
import type { Act, Place } from "../gate/call.js";
import { matchesCommand } from "../gate/wildcard.js";
import type { Expansion, InnerCall } from "../indirection/expand.js";
import { Repository } from "../safety/git/repository.js";
import { exitProvesSuccess, runsOnlyAfter } from "../shell/exit-status.js";
import type { Step } from "../shell/index.js";
import { changesUnnamedFiles, namedChanges } from "./file-changes.js";
import { allRules } from "./in-force.js";
import { commandMatch, exceptsAct } from "./matching.js";
import { quoteOf } from "./refusal.js";
import { callOfStep, describeWay, stepsOnBranch, type Way } from "./ways.js";

const DRY_OPTION = /^--(help|version|dry-?run|list|listTests|list-tests|collect-only|co|showConfig|no-run)$/;
const DRY_SHORT_OPTION = /^(g?make|just|git push)( .*)? -n( |$)| -h$/;

/** What the session knows of a required command. */
export type RunRecord = "fresh" | "outdated" | "none";

/** A required command that a line proves by ending with 0. */
export interface ProvenRun {
  glob: string;
  /** A later step of the line may change files, and then the run is outdated. */
  isFollowedByWork: boolean;
}

interface Check {
  top: Expansion;
  rule: AnchoredRule;
  glob: string;
  place: Place;
  /** Named files that git ignores, which count for nothing. */
  ignored: ReadonlySet<string>;
}

/** A step that has to wait, and why the line itself does not cover it. */
interface Due {
  before: string;
  way: Way;
  cause: "unproven" | "changed" | undefined;
}

/** `recordOf` is asked only about a call that a rule would otherwise stop. */
export async function judgeRequiredRuns(
  top: Expansion,
  anchors: readonly Anchor[],
  place: Place,
  recordOf: (glob: string) => Promise<RunRecord>,
): Promise<Refusal | undefined> {
  let ignored: Set<string> | undefined;

  for (const rule of allRules(anchors)) {
    const due: (Due & { glob: string; record: RunRecord })[] = [];

    for (const glob of rule.before?.length ? (rule.require ?? []) : []) {
      if (!dueIn({ top, rule, glob, place, ignored: new Set() }, [], false)) continue;

      ignored ??= await ignoredAmong(top.call.acts, place);
      const record = await recordOf(glob);
      const found = dueIn({ top, rule, glob, place, ignored }, [], record === "fresh");
      if (found) due.push({ ...found, glob, record });
    }

    const [first] = due;
    if (!first) continue;

    const way = first.way.length > 0 ? ` ${describeWay(first.way)}` : "";
    const causes = due.map(({ glob, record, cause }) => `\`${commandOf(glob)}\` ${causeOf(record, cause)}.`);
    const reason = `This runs "${first.before}"${way}, and ${causes.join(" ")} The user's rule: ${quoteOf(rule)}`;

    const commands = due.map(({ glob }) => commandOf(glob)).join(" && ");
    const next = `Run \`${commands}\` after your last change, in the foreground and with no pipe or \`||\` to hide a failure. Once it passes, try again.`;
    return new Refusal("ANCHOR_DENIED", escapeMarkers(reason), escapeMarkers(next));
  }
  return undefined;
}

/** The required commands that have passed if this line ends with 0. */
export async function provenRuns(top: Expansion, anchors: readonly Anchor[], place: Place): Promise<ProvenRun[]> {
  const globs = new Set(allRules(anchors).flatMap((rule) => rule.require ?? []));
  const proven: ProvenRun[] = [];

  for (const glob of globs) {
    const runs = runsIn(top, glob, place);
    const last = runs.at(-1);
    if (!last || !exitProvesSuccess(top.call.command ?? "", isOneOf(runs, glob, place))) continue;

    // `tee` only keeps the command's own output.
    const later = top.call.acts.slice(top.call.acts.indexOf(last) + 1).filter(({ words }) => words[0] !== "tee");
    const ignored = await ignoredAmong(later, place);
    if (later.some((act) => changesFiles(act, ignored))) continue;

    const isFollowedByWork = later.some(({ effect, kind }) => effect === "unknown" && kind !== "check");
    proven.push({ glob, isFollowedByWork });
  }
  return proven;
}

/** Goes through the steps at the end of a way. With `hadPassed`, the required command's run is fresh at their start. */
function dueIn(check: Check, way: Way, hadPassed: boolean): Due | undefined {
  const { top, rule, glob, place, ignored } = check;
  const here = way.at(-1) ?? top;
  const { acts, command = "" } = here.call;
  const runs = runsIn(here, glob, place);

  let isFresh = hadPassed;
  let hasRun = false;
  let cause: Due["cause"];

  for (const [at, act] of acts.entries()) {
    const inner = innerOf(here, act);

    // What a required command does inside itself cannot wait for it.
    const isRequired = (rule.require ?? []).some((each) => matches(each, act, inner, place));
    const isLeftAlone = isRequired || exceptsAct(rule, act, place) || isDry(act) || isElsewhere(act, here);
    const before = isLeftAlone ? undefined : commandMatch(rule, rule.before, callOfStep(act), place);

    if (before !== undefined || (!isLeftAlone && inner.length > 0)) {
      const isThisStep = isOneOf([act], before, place);
      const isCovered: boolean = isFresh || (hasRun && runsOnlyAfter(command, isOneOf(runs, glob, place), isThisStep));

      if (before !== undefined && !isCovered && stepsOnBranch(rule, top, way, place).includes(act)) {
        return { before, way, cause: hasRun ? "unproven" : cause };
      }
      for (const each of isCovered ? [] : inner) {
        const due = dueIn(check, [...way, each], false);
        if (due) return due;
      }
    }

    // A redirection's step comes just before that of its program.
    const owner = act.words.length === 0 ? acts[at + 1] : act.words[0] === "tee" ? acts[at - 1] : act;
    if (runs.includes(act)) hasRun = true;
    else if (!(owner && runs.includes(owner)) && before === undefined && changesFiles(act, ignored)) {
      if (isFresh || hasRun) cause = "changed";
      isFresh = false;
      hasRun = false;
    }
  }
  return undefined;
}

/** The steps that are the required command, or whose own success proves it. */
function runsIn(here: Expansion, glob: string, place: Place): Act[] {
  const proves = (inner: InnerCall): boolean => {
    const runs = runsIn(inner, glob, place);
    return runs.length > 0 && exitProvesSuccess(inner.call.command ?? "", isOneOf(runs, glob, place));
  };

  return here.call.acts.filter((act) => {
    const inner = innerOf(here, act);
    return !isDry(act, glob) && !isElsewhere(act, here) && (matches(glob, act, inner, place) || inner.some(proves));
  });
}

function matches(glob: string, act: Act, inner: readonly InnerCall[], place: Place): boolean {
  const isWritten = commandMatch({}, [glob], callOfStep(act), place) !== undefined;

  return isWritten || inner.some(({ names }) => matchesCommand(names, glob));
}

/** The exit status is followed without the line's variables, so a step is known by its words or by its glob. */
function isOneOf(acts: readonly Act[], glob: string | undefined, place: Place): (step: Step) => boolean {
  const lines = new Set(acts.map(({ words }) => words.join(" ")));

  return (step) => {
    const act = { ...step, writes: [] };
    return (
      lines.has(step.words.join(" ")) || (glob !== undefined && !isDry(act, glob) && matches(glob, act, [], place))
    );
  };
}

function innerOf({ inner }: Expansion, act: Act): InnerCall[] {
  return inner.filter(({ startedBy }) => startedBy === act);
}

/** A run that only shows or lists, unless that is just what the `required` glob asks for. */
function isDry({ words }: Act, required = ""): boolean {
  const asked = commandOf(required).split(" ");
  const others = words.filter((word) => !(word.startsWith("-") && asked.includes(word)));

  return others.some((word) => DRY_OPTION.test(word)) || DRY_SHORT_OPTION.test(others.join(" "));
}

function isElsewhere({ cwd }: Act, { files }: Expansion): boolean {
  return cwd !== undefined && !files.holds(cwd);
}

function changesFiles(act: Act, ignored: ReadonlySet<string>): boolean {
  return changesUnnamedFiles(act) || namedChanges(act).some((path) => !ignored.has(path));
}

async function ignoredAmong(acts: readonly Act[], { root }: Place): Promise<Set<string>> {
  const paths = acts.flatMap(namedChanges);
  if (paths.length === 0) return new Set();

  return new Set(await new Repository(root).fields(["check-ignore", "-z", "--stdin"], paths.join("\0")));
}

function commandOf(glob: string): string {
  return glob.replace(/\*$/, "").trim();
}

function causeOf(record: RunRecord, cause: Due["cause"]): string {
  if (cause === "unproven") return "could fail without stopping it";
  if (cause === "changed") return "is outdated by a change that this command makes first";

  return record === "outdated" ? "has not passed since the files last changed" : "has not passed in this session";
}
