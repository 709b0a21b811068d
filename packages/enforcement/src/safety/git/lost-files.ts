import { lstatSync } from "node:fs";
import type { Loss } from "../loss.js";
import { type Forecast, forecastAfter } from "./earlier.js";
import type { GitCommand } from "./entry.js";
import type { Repository } from "./repository.js";
import { type Change, compareWithIndex, readChanges } from "./status.js";

/** The index has the file, or HEAD does. */
export const isTracked = (change: Change): boolean => !change.isUntracked || !change.isNew;
export const isStagedOrConflicted = (change: Change): boolean => change.isStaged || change.isConflicted;
export const differsFromIndex = (change: Change): boolean => change.isUnstaged || change.isConflicted;

export function lostFiles(paths: readonly string[], how: "discards" | "replaces" = "discards"): Loss[] {
  return paths.length > 0 ? [{ kind: "files", how, paths: [...new Set(paths)] }] : [];
}

/** Marks losses of a command that leaves the index, and so the staged versions, as they are. */
export function sparingIndex(losses: Loss[]): Loss[] {
  return losses.map((loss) => (loss.kind === "files" ? { ...loss, sparesIndex: true } : loss));
}

export function isOnDisk(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

export async function forecastFor({ repository, earlier }: GitCommand, pathspecs: string[] = []): Promise<Forecast> {
  return forecastAfter(earlier, await readChanges(repository, pathspecs));
}

/** The files under `pathspecs` that will hold uncommitted work of this sort when the command runs. */
export async function changedFiles(
  command: GitCommand,
  isLost: (change: Change) => boolean,
  pathspecs: string[] = [],
): Promise<string[]> {
  const { changes } = await forecastFor(command, pathspecs);
  return changes.filter(isLost).map(({ path }) => path);
}

/** The files on disk, untracked or ignored, that stand where a revision has files of its own. */
export async function filesInTheWay(
  command: GitCommand,
  revision: string,
  pathspecs: string[] = [],
): Promise<string[]> {
  const tree = await command.repository.resolve(revision, "tree");
  if (tree === undefined) return [];

  const { onlyInTree } = await compareWithIndex(command.repository, tree, pathspecs);
  const present = onlyInTree.filter(isOnDisk);
  if (present.length === 0) return [];

  const { stashes, committed, areIgnoredStashed } = await forecastFor(command, pathspecs);
  const putAway = new Set([...stashes.flat(), ...committed].map(({ path }) => path));
  return areIgnoredStashed ? [] : present.filter((path) => !putAway.has(path));
}

export async function changedIn(repositories: Repository[], isLost: (change: Change) => boolean): Promise<string[]> {
  const changes: Change[] = [];
  for (const repository of repositories) changes.push(...(await readChanges(repository, [])));

  return changes.filter(isLost).map(({ path }) => path);
}

/** What goes when the index and the whole working tree are forced to match a revision. */
export async function overwriteAll(command: GitCommand, revision: string): Promise<Loss[]> {
  const { repository, args } = command;
  const submodules = args.has("recurse-submodules") ? await repository.submodules([":/"], true) : [];

  return lostFiles([
    ...(await changedFiles(command, isTracked)),
    ...(await filesInTheWay(command, revision)),
    ...(await changedIn(submodules, isTracked)),
  ]);
}
