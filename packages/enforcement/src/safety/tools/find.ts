import type { Place } from "../../gate/call.js";
import { analyzeShell, type Step } from "../../shell/index.js";
import { commandsInRemoteCode } from "../files/code/acts.js";
import type { LossFinder } from "../loss.js";
import { harmOfUnknownProgram } from "./destroying-verb.js";
import { harmElsewhere } from "./elsewhere.js";
import { readInvocation, type Start } from "./invocation.js";
import { startOf } from "./start.js";
import { toolsNamed } from "./table/index.js";
import { type Harm, harmOf, type Launch, type Site } from "./tool.js";

/** How many commands inside commands one step is followed through. */
const MAX_LAUNCHES = 32;
/** Stands for folders of which nothing is known. */
const UNKNOWN_FOLDER = "/elsewhere";

interface Context {
  place: Place;
  cwd: string | undefined;
  /** Where the command runs, if not on this machine's own files. */
  site: Site | undefined;
  budget: { launches: number };
}

const quote = (word: string): string => `'${word.replaceAll("'", String.raw`'\''`)}'`;

function stepsOf({ command }: Launch, outer: Start, { place, cwd, site }: Context): Step[] {
  const within = { cwd: cwd ?? UNKNOWN_FOLDER, home: site ? UNKNOWN_FOLDER : place.home };
  const code = typeof command === "string" ? command : command.map(quote).join(" ");
  const steps = code === "" ? [] : analyzeShell(code, within).steps;

  const isBareShell = ({ words, kind }: Step): boolean => kind === "inline" && /^(ba|z|da)?sh$/.test(words[0] ?? "");
  const runsInput = code === "" || steps.some(isBareShell);
  return runsInput ? [...steps, ...analyzeShell(outer.input() ?? "", within).steps] : steps;
}

function harmOfLaunch(launch: Launch, outer: Start, context: Context): Harm | undefined {
  if (context.budget.launches-- <= 0) return undefined;

  const inner = launch.site ? { ...context, site: launch.site, cwd: launch.site.folder } : context;
  const { site, place } = inner;

  const steps = stepsOf(launch, outer, inner);
  for (const step of steps) {
    if (step.effect === "reads") continue;

    const own = startOf(step, site ? undefined : place, outer);
    const start: Start = {
      ...own,
      isRemote: site?.isRemote ?? false,
      environment: launch.site ? own.environment : { ...outer.environment, ...own.environment },
      // A module that an interpreter runs is most often the project's own.
      isByPath: own.isByPath || outer.program === "python",
    };

    const there = { ...inner, cwd: step.cwd };
    const harm =
      harmOfStart(start, there) ??
      (site && (harmElsewhere(readInvocation(start, "-C -c"), step, steps, site) ?? harmOfCode(step, start, there)));
    if (!harm) continue;

    const isPlaced = launch.site === undefined || context.site !== undefined;
    return isPlaced ? harm : { ...harm, what: `runs a command ${launch.site?.where} that ${harm.what}` };
  }
  return undefined;
}

/** Code for an interpreter is judged as the commands that would do the same. */
function harmOfCode(step: Step, start: Start, context: Context): Harm | undefined {
  const command = commandsInRemoteCode({ ...step, input: start.input() }, UNKNOWN_FOLDER);

  return command === "" ? undefined : harmOfLaunch({ command }, start, context);
}

function harmOfStart(start: Start, context: Context): Harm | undefined {
  const tools = toolsNamed(start.program);
  let hasLaunched = false;

  for (const tool of tools) {
    const invocation = readInvocation(start, tool.valued);
    const launch = tool.launches?.(invocation);
    hasLaunched ||= launch !== undefined;

    const harm = launch ? harmOfLaunch(launch, start, context) : harmOf(tool, invocation);
    if (harm) return harm;
  }

  const isKnown = hasLaunched || tools.some(({ dangers, judge }) => dangers ?? judge);
  return isKnown ? undefined : harmOfUnknownProgram(readInvocation(start));
}

/** Finds what databases, containers, clouds, registries and other machines would lose. It runs nothing. */
export const findToolLosses: LossFinder = ({ act, place }) => {
  if (act.words.length === 0) return [];

  const context: Context = { place, cwd: act.cwd, site: undefined, budget: { launches: MAX_LAUNCHES } };
  const harm = harmOfStart(startOf(act, place), context);

  return harm ? [{ kind: "irreversible", what: harm.what, instead: harm.instead }] : [];
};
