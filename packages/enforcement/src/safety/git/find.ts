import { settingsSchema } from "@idumb/core";
import { type Act, readToolUse } from "../../gate/call.js";
import type { Loss, LossFinder, Suspect } from "../loss.js";
import { expandAlias } from "./aliases.js";
import { readArguments } from "./arguments.js";
import type { EarlierStep } from "./earlier.js";
import { withFailures } from "./failures.js";
import { findSkippedHooks } from "./hooks.js";
import { type Invocation, readInvocation } from "./invocation.js";
import { asGitStep } from "./piped.js";
import { NoAnswer, Repository } from "./repository.js";
import { ENTRY_BY_SUBCOMMAND } from "./table/index.js";

/** How many aliases and `submodule foreach` commands may lie inside one another. */
const MAX_DEPTH = 5;
/** How many earlier git steps are played through. Each may cost a run of git. */
const MAX_EARLIER = 20;
/** A branch in the line, after which a step that puts work away may not have run. `|| true` and `|| exit` are none. */
const BRANCHES = /\|\|(?!\s*(true|:|exit|echo)(\s|;|\)|$))|(^|[;&\n])\s*(if|case)\s/;
const XARGS_PLACEHOLDER = /^xargs (?:\S+ ){0,8}?(?:-[0rt]*[IJ] ?|--replace=)(\S+)/;
const PUTS_AWAY = /^(stash|commit|branch|tag|merge)$/;
const DISCARDS_FILES = /^(reset|checkout|switch|restore|clean)$/;

/** How deep inside other commands each call lies that was made up here. */
const depths = new WeakMap<Suspect["call"], number>();

/** Spells the placeholder of `xargs -I` as `{}`, which is known not to be a name. */
function withUsualPlaceholder(act: Act): Act {
  const token = act.spellings.map((spelling) => XARGS_PLACEHOLDER.exec(spelling)?.[1]).find(Boolean);
  return token ? { ...act, words: act.words.map((word) => (word === token ? "{}" : word)) } : act;
}

function earlierActs({ act, call }: Suspect): Act[] {
  return call.acts.slice(0, call.acts.indexOf(act)).slice(-10 * MAX_EARLIER);
}

function earlierInvocations(suspect: Suspect): Invocation[] {
  return earlierActs(suspect).flatMap((act) => readInvocation(act) ?? []);
}

async function earlierSteps(suspect: Suspect, invocation: Invocation, repository: Repository): Promise<EarlierStep[]> {
  const isPlain = !BRANCHES.test(suspect.call.command ?? "");
  const steps: EarlierStep[] = [];

  for (const act of earlierActs(suspect).filter(readInvocation).slice(-MAX_EARLIER)) {
    const earlier = readInvocation(act);
    if (earlier?.cwd === undefined || (!isPlain && PUTS_AWAY.test(earlier.subcommand))) continue;

    const isSamePlace =
      JSON.stringify([earlier.cwd, earlier.location]) === JSON.stringify([invocation.cwd, invocation.location]);
    const its = isSamePlace ? repository : new Repository(earlier.cwd, earlier.location);
    if (isSamePlace || (await its.top()) === (await repository.top()))
      steps.push({ act, invocation: earlier, repository: its });
  }
  return steps;
}

async function findInShell(suspect: Suspect, code: string, cwd: string, findAny: LossFinder): Promise<Loss[]> {
  const { place } = suspect;
  const depth = depths.get(suspect.call) ?? 0;
  const use = { kind: "shell", tool: suspect.use.tool, input: {}, command: code, cwd, background: false } as const;
  const call = depth < MAX_DEPTH ? readToolUse(use, place, settingsSchema.parse({}).gate) : undefined;
  if (!call) return [];

  depths.set(call, depth + 1);
  const losses: Loss[] = [];
  for (const act of call.acts) {
    if (act.effect !== "reads") losses.push(...(await findAny({ act, call, use, place })));
  }
  return losses;
}

async function findIn(suspect: Suspect, invocation: Invocation, cwd: string, findAny: LossFinder): Promise<Loss[]> {
  const repository = new Repository(cwd, invocation.location);

  const alias = await expandAlias(invocation, repository, earlierInvocations(suspect));
  if (alias) return findInShell(suspect, alias.code, alias.cwd, findAny);

  const hooks = await findSkippedHooks(invocation, repository);
  const entry = ENTRY_BY_SUBCOMMAND.get(invocation.subcommand);
  const args = entry && readArguments(invocation.args, entry.options);
  if (!entry || !args || args.has("help", "dry-run")) return hooks;

  const losses = await withFailures(suspect, await earlierSteps(suspect, invocation, repository), (earlier) =>
    entry.find({
      invocation,
      args,
      repository,
      earlier,
      root: suspect.place.root,
      findInShell: (code, folder) => findInShell(suspect, code, folder, findAny),
    }),
  );
  return [...losses, ...hooks];
}

/** The folder is not known, so git cannot be asked. Only what holds in any repository is certain. */
async function findAnywhere(suspect: Suspect, invocation: Invocation, findAny: LossFinder): Promise<Loss[]> {
  const { act, call, place } = suspect;
  const inProject = await findIn(suspect, { ...invocation, location: {} }, place.root, findAny);
  if (call.command?.includes("rev-parse --show-toplevel")) return inProject;

  const certain = inProject.filter(({ kind }) => kind !== "files" && kind !== "commits");
  const isFresh = earlierInvocations(suspect).some(({ subcommand }) => subcommand === "init" || subcommand === "clone");
  const discardsFiles = act.kind === "destructive" && DISCARDS_FILES.test(invocation.subcommand);
  if (isFresh || !discardsFiles) return certain;

  return [...certain, { kind: "unknown-files", why: "the folder that git runs in is not known" }];
}

/** What a git command would lose. `findAny` judges the shell code that git itself starts, as for an alias. */
export async function findGitLosses(suspect: Suspect, findAny: LossFinder = findGitLosses): Promise<Loss[]> {
  const step = asGitStep(suspect.act, suspect.call.acts);
  if (!step.words[0]?.startsWith("git")) return [];

  const invocation = readInvocation(withUsualPlaceholder(step));
  if (!invocation) return [];

  try {
    if (invocation.cwd === undefined) return await findAnywhere(suspect, invocation, findAny);
    return await findIn(suspect, invocation, invocation.cwd, findAny);
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    return suspect.act.kind === "destructive" ? [{ kind: "unknown-files", why: "git did not list them in time" }] : [];
  }
}
