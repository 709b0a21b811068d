import type { Rule } from "@idumb/core";
import { type Act, type Call, ignoresCase, nameOf, type Place, readShell } from "../gate/call.js";
import { deniesCommand, pathMatcher } from "../gate/deny-patterns.js";
import { matchesArguments, matchesText } from "./command-glob.js";
import { impliedPushes } from "./implied-push.js";
import { rootedSteps } from "./rooted-paths.js";
import { withTemplateSteps } from "./templates.js";

/** The conditions of a rule that matching honours. Its branch is the caller's concern. */
type Conditions = Pick<Rule, "except" | "under" | "instead">;
type Globs = readonly string[] | undefined;

const COMPOUND = /[|>&;]/;

/** The first of `globs` that the call runs, in a step that the rule does not leave alone. */
export function commandMatch(rule: Conditions, globs: Globs, call: Call, place: Place): string | undefined {
  if (!call.command || !globs?.length) return undefined;

  const written = call.acts.flatMap((act) => withTemplateSteps(act, place));
  const acts = [...written, ...impliedPushes(call, globs, place), ...rootedSteps(call, globs, place)];

  return globs.find((glob) => {
    if (COMPOUND.test(glob)) return matchesLine(rule, glob, call, place);

    const isMatch = (act: Act): boolean =>
      matchesAct(glob, act, place) || unreadPieces(act, call).some((piece) => matchesPiece(rule, glob, piece, place));

    return acts.some(
      (act) =>
        isMatch(act) &&
        runsUnder(rule, act, place) &&
        !rule.except?.some((exception) => excuses(exception, act, place)) &&
        !isReplacement(rule, glob, act, place),
    );
  });
}

/** The first of `globs` that covers a path, unless the rule leaves it alone. `path` is a name as `nameOf` gives it. */
export function pathMatch(rule: Conditions, globs: Globs, path: string, place: Place): string | undefined {
  if (!globs?.length) return undefined;

  const inner = within(rule, path);
  if (inner === undefined) return undefined;

  // A rule for a folder may name its files from there, or from the root.
  const covers = (glob: string): boolean => {
    const matches = pathMatcher(glob, place);
    return matches(path) || (inner !== path && matches(inner));
  };

  const glob = globs.find(covers);
  return glob === undefined || rule.except?.some(covers) ? undefined : glob;
}

/** Whether the call runs a command that the rule leaves alone, such as the generator of its files. */
export function exceptsCommand(rule: Conditions, call: Call, place: Place): boolean {
  return call.acts.some((act) => exceptsAct(rule, act, place));
}

/** For a rule about files, whose exceptions may be paths: `*.md` must not excuse all of `rm a.md b.ts`. */
export function exceptsAct({ except = [] }: Conditions, act: Act, place: Place): boolean {
  const isPath = (glob: string): boolean => /^\*\S*$/.test(glob) && (act.writes.length > 0 || /[./]/.test(glob));

  return except.some((glob) => !isPath(glob) && excuses(glob, act, place));
}

function excuses(glob: string, act: Act, place: Place): boolean {
  if (act.words.length === 0) return false;

  // The text of `sh -c "a; b"` is a spelling of both, and an exception for one must not excuse the other.
  const own = act.words.join(" ");
  const spellings = act.spellings.filter((spelling) => spelling === own || !/[;&|\n]/.test(spelling));

  return matchesAct(glob, spellings.length === act.spellings.length ? act : { ...act, spellings }, place);
}

function matchesAct(glob: string, act: Act, place: Place): boolean {
  const matches = (form: string): boolean =>
    act.spellings.some((spelling) => matchesText(form, spelling)) || matchesArguments(form, act);

  // Where a program's name has no case, the steps spell it in small letters. Its arguments keep theirs.
  return matches(glob) || ((act.isGuessed === true || ignoresCase(place)) && matches(withSmallName(glob)));
}

/** The shell runs the lines before a syntax error, so their plain text is all there is to go by. */
function unreadPieces({ kind, isGuessed }: Act, { command = "" }: Call): string[] {
  return kind === "unreadable" && !isGuessed ? command.split(/[\n;&|()]+/).map((piece) => piece.trim()) : [];
}

function matchesPiece({ except = [] }: Conditions, glob: string, piece: string, place: Place): boolean {
  const isMatch = matchesText(glob, piece) || (ignoresCase(place) && matchesText(withSmallName(glob), piece));
  return isMatch && !except.some((exception) => matchesText(exception, piece));
}

/** A glob such as `curl * | sh` spans several steps. */
function matchesLine(rule: Conditions, glob: string, call: Call, place: Place): boolean {
  const { acts, command = "" } = call;
  const forms = { simple: acts.flatMap((act) => [...act.spellings, ...unreadPieces(act, call)]), whole: command };

  const foldsNames = ignoresCase(place) || acts.some(({ isGuessed }) => isGuessed);
  const matches = (one: string): boolean =>
    deniesCommand(one, forms) || (foldsNames && deniesCommand(withSmallName(one), forms));

  return matches(glob) && acts.some((act) => runsUnder(rule, act, place)) && !rule.except?.some(matches);
}

/** A refusal must not name a command that it would refuse too, as `pytest*` would `uv run pytest`. */
function isReplacement({ instead }: Conditions, glob: string, act: Act, place: Place): boolean {
  if (!instead) return false;
  if (isWrappedAs(instead, act)) return true;
  if (!excuses(instead, act, place)) return false;

  return readShell("", instead, place).acts.some((step) => matchesAct(glob, step, place));
}

/** Whether a step runs under the wrapper that `uv run` or `uv run pytest` names, with whatever options. */
function isWrappedAs(instead: string, { words: [program = ""], spellings }: Act): boolean {
  const advised = instead.trim().split(/\s+/);
  const wrapper = advised.includes(program) ? advised.slice(0, advised.indexOf(program)) : advised;

  return wrapper.length > 1 && spellings.some((spelling) => spelling.startsWith(`${wrapper.join(" ")} `));
}

function runsUnder(rule: Conditions, { cwd }: Act, place: Place): boolean {
  if (folderOf(rule) === "") return true;
  return cwd !== undefined && within(rule, nameOf(cwd, place)) !== undefined;
}

/** A name as seen from the rule's folder. Undefined when it lies outside. */
function within(rule: Conditions, name: string): string | undefined {
  const folder = folderOf(rule);
  if (folder === "") return name;

  return `${name}/`.startsWith(`${folder}/`) ? name.slice(folder.length + 1) || "." : undefined;
}

function folderOf({ under }: Conditions): string {
  if (!under) return "";

  const parts = under.trim().split(/[\\/]/);
  return parts.filter((part) => part !== "" && part !== ".").join("/");
}

function withSmallName(glob: string): string {
  return glob.replace(/\S+/, (name) => name.toLowerCase());
}
