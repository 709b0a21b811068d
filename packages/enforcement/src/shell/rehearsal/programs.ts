import { options, type Verdict } from "../rule.js";
import type { Scope } from "../scope.js";
import { isUnseen, SPLIT, shown } from "../text.js";
import type { Outcome, Rehearsal } from "./world.js";

interface Started {
  name: string;
  args: string[];
  verdict: Verdict;
  input: string | undefined;
}

/** Tells the world of a program, and notes what follows from it for the shell. */
export function rehearseProgram(started: Started, scope: Scope, rehearsal: Rehearsal): Outcome {
  const { name, args, verdict, input } = started;
  const { listener } = scope;

  if (name === "trap") {
    const [code = ""] = args.slice(args[0] === "--" ? 1 : 0);
    if (!code.startsWith("-") && !isUnseen(code)) rehearsal.traps.push(shown(code));
    return { runs: [] };
  }

  if (name === "set") noteOptions(args, rehearsal);
  if (/^(exit|return|continue|break)$/.test(name)) Object.assign(scope, { hasExited: true, leftBy: name });
  if (name === "source" || name === "." || (name === "eval" && !verdict.runs)) rehearsal.hasSourced = true;

  const { effect } = verdict;
  const outcome = rehearsal.world.run({ name, args, at: scope, effect, input, isHeard: listener?.text !== undefined });
  rehearsal.succeeded = outcome.succeeds;

  // What a wrapper prints is what the command in it prints.
  const isPassedOn = verdict.isWrapper && outcome.output === undefined;
  if (listener?.text !== undefined && !isPassedOn) {
    listener.text = outcome.output === undefined ? undefined : listener.text + outcome.output;
  }
  return outcome;
}

/** Sets the variables that `set`, `mapfile` and `unset` give a value that is known. */
export function assignKnown({ name, args, input }: Started, { variables }: Scope): void {
  if (name === "unset") for (const variable of options(args).operands) variables.set(variable, "");
  if (name === "shift") shift(Number(args[0] ?? 1), variables);
  if (name === "set" && args.every((arg) => /^([-+]\w+|pipefail|errexit|nounset|xtrace)$/.test(arg)))
    shift(0, variables);
  if (name === "set" && args[0] === "--") setParameters(args.slice(1), variables);

  if ((name === "mapfile" || name === "readarray") && input !== undefined) {
    const [array = "MAPFILE"] = options(args, "-d -n -s -u").operands;
    const lines = input.split(/[\n\0]/).filter(Boolean);
    variables.set(array, lines.join(SPLIT));
  }
}

/** The positional parameters, if it is known how many there are. */
export function parametersOf(variables: Scope["variables"]): string[] | undefined {
  const all = variables.get("@");
  if (all === undefined || isUnseen(all)) return undefined;

  return all === "" ? [] : all.split(SPLIT);
}

function shift(count: number, variables: Scope["variables"]): void {
  const parameters = parametersOf(variables);

  if (parameters && Number.isInteger(count)) setParameters(parameters.slice(count), variables);
  else if (count !== 0) variables.delete("@");
}

export function setParameters(values: readonly string[], variables: Scope["variables"]): void {
  variables.set("@", values.join(SPLIT));
  for (let position = 1; position <= 9; position++) variables.set(String(position), values[position - 1] ?? "");
}

function noteOptions(args: string[], rehearsal: Rehearsal): void {
  const { has, values } = options(args, "-o");

  if (has("-e") || values("-o").includes("errexit")) rehearsal.stopsOnError = true;
  if (has("-u") || values("-o").includes("nounset")) rehearsal.stopsOnUnset = true;
}
