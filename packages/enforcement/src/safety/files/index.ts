import { tmpdir } from "node:os";
import { normalize } from "node:path";
import type { ToolUse } from "@idumb/core";
import { type Act, type Call, type Place, shellPlaceOf } from "../../gate/call.js";
import { rehearseShell } from "../../shell/index.js";
import { doubtfulBeyond } from "../doubt.js";
import type { Loss } from "../loss.js";
import { lossesOfChanges } from "./edit-tools.js";
import { mayLoseFiles } from "./programs/index.js";
import { Questions } from "./questions.js";
import { Scene, type Setting } from "./scene.js";
import { type OnUnset, worldOf } from "./world.js";

/** An answer from git can lead to another question, but seldom to a third. */
const MAX_ROUNDS = 3;
/** A line is followed again for each of its first moves, as if that one and all later ones failed. */
const MAX_FAILED_MOVES = 4;
/** Variables that name a folder for throwaway files, and that many machines do not set. */
const THROWAWAY_VARIABLE = /^(TE?MP(_?DIR)?|RUNNER_TEMP|XDG_(CACHE_HOME|RUNTIME_DIR))$/;

type ShellUse = Extract<ToolUse, { kind: "shell" }>;

/**
 * What a call would lose by file commands and editing tools. It takes the call whole, since what one step removes
 * depends on what the steps before it list, make and move.
 */
export async function findFileLosses(
  call: Call,
  use: ToolUse,
  place: Place,
  environment: Setting["environment"] = process.env,
): Promise<(Loss & { act: Act })[]> {
  const [first] = call.acts;
  if (use.kind === "write" && first) return lossesOfChanges(use.changes).map((loss) => ({ ...loss, act: first }));

  const suspects = call.acts.filter(isSuspect);
  const [fallback] = suspects;
  if (use.kind !== "shell" || !fallback) return [];

  const lossesIn = ({ losses }: Pick<Scene, "losses">): (Loss & { act: Act })[] =>
    losses.map(({ loss, words }) => ({
      ...(loss.kind === "files" ? { ...loss, paths: [...new Set(loss.paths)].map(normalize) } : loss),
      act: actOf(words, suspects) ?? fallback,
    }));

  const planned = await rehearse(use, call, place, environment);
  const found = lossesIn(planned);

  // A move that fails leaves its files where a later step may remove them or write over them.
  const failures = suspects.length > 1 ? Math.min(planned.moves, MAX_FAILED_MOVES) : 0;
  for (let movesThatWork = 0; movesThatWork < failures; movesThatWork++) {
    const failed = await rehearse(use, call, place, environment, movesThatWork);
    found.push(...doubtfulBeyond(found, lossesIn(failed)));
  }
  return found;
}

/** All the paths that a command line removes, whether or not they exist. Undefined when that is not known. */
export async function removedPaths(call: Call, use: ToolUse, place: Place): Promise<string[] | undefined> {
  if (use.kind !== "shell") return undefined;

  const { losses, removed, hasUnsetVariables } = await rehearse(use, call, place, process.env);
  if (hasUnsetVariables || losses.some(({ loss }) => loss.kind !== "files")) return undefined;

  // What was moved before it is removed counts under its first name too.
  const lost = losses.flatMap(({ loss }) => (loss.kind === "files" && loss.how === "discards" ? loss.paths : []));
  return [...new Set([...removed, ...lost])].map(normalize);
}

function isSuspect({ effect, kind, words: [name], writes, hasHiddenTargets }: Act): boolean {
  if (effect === "reads") return false;
  if (name === undefined) return writes.length > 0 || (effect === "writes" && hasHiddenTargets);

  return kind === "inline" || mayLoseFiles(name);
}

async function rehearse(
  use: ShellUse,
  { acts }: Call,
  place: Place,
  environment: Setting["environment"],
  movesThatWork?: number,
): Promise<Pick<Scene, "losses" | "removed" | "moves"> & { hasUnsetVariables: boolean }> {
  const suspects = acts.filter(isSuspect);
  const needsListings = suspects.some(({ hasHiddenTargets }) => hasHiddenTargets);
  const setting: Setting = { place, environment, questions: new Questions(), needsListings, movesThatWork };
  const unset = new Set<string>();

  const play = (onUnset: OnUnset): Scene => {
    const scene = new Scene(setting);
    const isWhole = rehearseShell(use.command, shellPlaceOf(use, place), worldOf(scene, onUnset));

    // Where the classifier gave up too, the removals that it saw in full have been rehearsed.
    const hasGivenUp = acts.some(({ kind }) => kind === "unreadable");
    const removes = suspects.find(
      (act) => /^(rm|rimraf)$/.test(act.words[0] ?? "") && (act.hasHiddenTargets || !hasGivenUp),
    );
    if (!isWhole && removes) {
      scene.words = removes.words;
      scene.report({ kind: "unknown-files", why: "the line cannot be followed to its end" });
    }
    return scene;
  };
  const asEmpty = (name: string): null => {
    unset.add(name);
    return null;
  };

  let scene = play(asEmpty);
  for (let round = 1; round < MAX_ROUNDS && (await setting.questions.answer()); round++) scene = play(asEmpty);

  if ([...unset].some((name) => THROWAWAY_VARIABLE.test(name))) {
    const asMeant = play((name) => (THROWAWAY_VARIABLE.test(name) ? tmpdir() : null));
    dropStrayPaths(scene, asMeant);
  }

  // The shell's start-up files may set what this process lacks, so ruin that hangs on such a variable is not certain.
  const hasRuin = ({ losses }: Scene): boolean => losses.some(({ loss }) => loss.kind === "ruin");
  if (unset.size > 0 && hasRuin(scene) && !hasRuin(play(() => undefined))) {
    const names = [...unset].map((name) => `$${name}`).join(" or ");
    const instead = "Write the path out, or set the variable in the same line.";

    for (const entry of scene.losses) {
      if (entry.loss.kind !== "ruin") continue;
      entry.loss = { kind: "irreversible", what: `${entry.loss.what}, as ${names} is not set`, instead };
    }
  }
  return { losses: scene.losses, removed: scene.removed, moves: scene.moves, hasUnsetVariables: unset.size > 0 };
}

/** Where `$TMPDIR` is not set, `$TMPDIR/x` is `/x`. That is a loss only if something lies there. */
function dropStrayPaths(scene: Scene, asMeant: Scene): void {
  const meant = new Set(asMeant.losses.flatMap(({ loss }) => (loss.kind === "files" ? loss.paths : [])));

  for (const { loss } of scene.losses) {
    if (loss.kind === "files")
      loss.paths = loss.paths.filter((path) => meant.has(path) || !asMeant.isMissingOutside(path));
  }
}

/** The step as it is written that stands for a command as it would run. */
function actOf(words: string[], suspects: Act[]): Act | undefined {
  const line = words.join(" ");
  const name = words[0] === ">" ? undefined : words[0];
  const namesakes = suspects.filter((act) => act.words[0] === name);

  return (
    namesakes.find((act) => act.words.join(" ") === line || act.spellings.includes(line)) ??
    namesakes.find((act) => act.hasHiddenTargets) ??
    suspects.find((act) => act.kind === "inline" || act.words[0] === "find") ??
    namesakes[0]
  );
}
