import type { Act, Call, Place } from "../gate/call.js";
import type { ShellPlace, Step } from "../shell/index.js";
import { gitAlias } from "./git-aliases.js";
import { justRecipes } from "./just-recipes.js";
import { type Launch, type Launcher, ProjectFiles } from "./launch.js";
import { makeRecipes } from "./make-recipes.js";
import { packageScripts } from "./package-scripts.js";
import { type GitRun, reach } from "./reached.js";
import { shellScripts } from "./shell-scripts.js";

const MAX_DEPTH = 8;
const MAX_INNER_CALLS = 100;
/** For all the code that one call leads to. */
const MAX_CODE = 400_000;
/** Loops make many steps of little code, so each counts as this many characters. */
const STEP_COST = 100;
/** How many steps before a git command are searched for the definition of an alias. */
const MAX_EARLIER = 50;
const LAUNCHERS: readonly Launcher[] = [packageScripts, makeRecipes, justRecipes, shellScripts];

/** A command line, with all that it starts out of sight. */
export interface Expansion {
  call: Call;
  gitRuns: GitRun[];
  inner: InnerCall[];
  files: ProjectFiles;
}

/** The code of a script, a recipe or an alias. Its steps name no written files. */
export interface InnerCall extends Expansion, Pick<Launch, "source" | "names" | "isProgram"> {
  /** The step of the outer call that starts it. */
  startedBy: Act;
}

interface Search {
  place: Place;
  files: ProjectFiles;
  left: { calls: number; code: number };
}

/** Follows a call into package scripts, git aliases, make and just recipes, and shell scripts. Nothing is run. */
export async function expandCall(call: Call, place: Place & ShellPlace): Promise<Expansion> {
  const files = new ProjectFiles(place.root);
  const search: Search = { place, files, left: { calls: MAX_INNER_CALLS, code: MAX_CODE } };

  const { steps, gitRuns, sourced } = reach(call.command ?? "", place, files);
  const inner = await innerCallsOf(call, search, []);

  // A sourced file runs in the line's own shell, and the line may go on to call its functions.
  const startedBy = call.acts.find(({ words: [name] }) => name === "source" || name === ".");
  if (startedBy && sourced.length > 0) {
    const shown = new Set(call.acts.map(({ words }) => words.join(" ")));
    const hidden = steps.filter(({ words }) => !shown.has(words.join(" ")));
    const itsCall = callOf(call, hidden.map(({ words }) => words.join(" ")).join("\n"), hidden);

    const names = sourced.map((path) => files.nameOf(path));
    const deeper = await innerCallsOf(itsCall, search, names);
    inner.push({ call: itsCall, gitRuns: [], inner: deeper, files, source: names.join(" and "), names, startedBy });
  }
  return { call, gitRuns, inner, files };
}

/** Each inner call, as the way that leads to it: the outermost first, and itself last. */
export function waysOf({ inner }: Expansion): InnerCall[][] {
  return inner.flatMap((each) => [[each], ...waysOf(each).map((way) => [each, ...way])]);
}

/** `open` names the launches that lead here, so that a script which starts itself is read once. */
async function innerCallsOf(outer: Call, search: Search, open: readonly string[]): Promise<InnerCall[]> {
  const { place, files, left } = search;
  const found: InnerCall[] = [];

  for (const [at, startedBy] of outer.acts.entries()) {
    if (open.length >= MAX_DEPTH || left.calls <= 0 || left.code <= 0) break;
    if (startedBy.effect === "reads" || startedBy.words.length === 0) continue;

    const act = { ...startedBy, cwd: startedBy.cwd ?? place.cwd };
    const launches =
      act.words[0] === "git" ? await gitAlias(act, outer.acts.slice(Math.max(at - MAX_EARLIER, 0), at)) : [];
    for (const launcher of LAUNCHERS) launches.push(...(await launcher(act, files)));

    for (const { source, names, code, cwd, parameters, isProgram } of launches) {
      const key = JSON.stringify([source, code, parameters]);
      if (open.includes(key) || code.length > left.code || left.calls-- <= 0) continue;
      left.code -= code.length;

      const start = { parameters, environment: act.environment };
      const { steps, gitRuns } = reach(code, { ...place, cwd, shell: "posix" }, files, start);
      left.code -= steps.length * STEP_COST;
      const inherited = steps.map((step) => ({ ...step, environment: { ...act.environment, ...step.environment } }));

      const call = callOf(outer, code, inherited);
      const inner = await innerCallsOf(call, search, [...open, key]);
      found.push({ call, gitRuns, inner, files, source, names, isProgram, startedBy });
    }
  }
  return found;
}

/** What cannot be read is left out: the loose words of a whole script are no grounds to refuse it. */
function callOf({ tool }: Call, command: string, steps: readonly Step[]): Call {
  const readable = steps.filter(({ kind }) => kind !== "unreadable");

  return { tool, command, acts: readable.map(({ targets: _, ...step }) => ({ ...step, writes: [] })) };
}
