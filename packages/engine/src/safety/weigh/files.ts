// Weighs the loss of files: which need a copy, and which the user must be asked about.

import { basename } from "node:path";
import type { Authorship } from "@idumb/core";
import type { FoundLoss, Place } from "@idumb/enforcement";
import { contentsOf } from "./contents.js";
import { statsAt } from "./disk.js";
import { type Content, contentOnDisk, recordedName, withoutUsersWork } from "./owners.js";
import { regionsOf } from "./places.js";
import type { Item } from "./survey.js";

export type FilesLoss = Extract<FoundLoss, { kind: "files" }>;

/** Why the user is asked about a path. */
export type Concern = "project" | "history" | "outside" | "unseen" | "work" | "irreplaceable";

export interface Weight {
  /** The files to keep a copy of. */
  keep: string[];
  concerns: { concern: Concern; path: string }[];
}

export interface Scales {
  place: Place;
  /** What the session's agents changed. It is read when it is first needed. */
  authorship: () => Promise<Authorship>;
}

/** What a crashed or finished git command leaves in `.git`, and the samples that `git init` puts there. */
const GIT_LEFTOVER = /\.(lock|pid|log|sample|swp)$|^(COMMIT_EDITMSG|FETCH_HEAD|MERGE_MSG)$/;

export async function weighFiles(loss: FilesLoss, scales: Scales): Promise<Weight> {
  const { root } = scales.place;
  const regionOf = regionsOf(scales.place);
  const isGit = loss.act.words[0] === "git";

  const weight: Weight = { keep: [], concerns: [] };
  const ordinary: string[] = [];
  const outside: string[] = [];

  for (const path of new Set(loss.paths)) {
    const region = regionOf(path);
    if (region === "temporary" || region === "cache") continue;

    if (region === "above" || (path === root && !isGit)) weight.concerns.push({ concern: "project", path });
    else if (isInGitFolder(recordedName(root, path))) {
      if (statsAt(path) && !GIT_LEFTOVER.test(basename(path))) weight.concerns.push({ concern: "history", path });
    } else if (region === "outside" && loss.how === "discards" && !isGit && !loss.isDoubtful) outside.push(path);
    else ordinary.push(path);
  }

  const weights = [
    weight,
    await weighOutside(outside, scales),
    loss.how === "replaces" ? await weighReplaced(ordinary, scales) : await weighDiscarded(ordinary, loss, scales),
  ];
  const concerns = loss.isDoubtful ? [] : weights.flatMap((each) => each.concerns);
  return { keep: weights.flatMap(({ keep }) => keep), concerns };
}

function isInGitFolder(name: string): boolean {
  const parts = name.toLowerCase().split("/");

  return parts.includes(".git") && !parts.includes("node_modules");
}

async function weighOutside(paths: readonly string[], scales: Scales): Promise<Weight> {
  const theirs = await madeByAgents(
    paths.map((path) => ({ path, worth: "work" })),
    scales,
  );

  const concerns = paths.filter((path) => !theirs.has(path)).map((path) => ({ concern: "outside" as const, path }));
  return { keep: [...theirs], concerns };
}

/** An agent replaces files all day, so the answers that cost least come first. */
async function weighReplaced(paths: readonly string[], { place, authorship }: Scales): Promise<Weight> {
  const existing = paths.filter((path) => (statsAt(path)?.size ?? 0) > 0);
  if (existing.length === 0) return { keep: [], concerns: [] };

  const contents: Content[] = [];
  for (const path of existing) contents.push(await contentOnDisk(path));
  const harmless = await withoutUsersWork(contents, await authorship(), place.root, { sinceWhole: true });

  const rest = contents.filter((content) => !harmless.has(content)).map(({ path }) => path);
  const items = await contentsOf(rest, place.root);

  const keep = items.filter(({ worth }) => worth === "work" || worth === "irreplaceable" || worth === "doubtful");
  return { keep: keep.map(({ path }) => path), concerns: [] };
}

async function weighDiscarded(paths: readonly string[], loss: FilesLoss, scales: Scales): Promise<Weight> {
  const isGit = loss.act.words[0] === "git";
  const all = await contentsOf(paths, scales.place.root);

  // Removing a file that is not there takes nothing from the index, and neither do some of git's commands.
  const isSpared = (item: Item): boolean => (isGit ? loss.sparesIndex === true : !statsAt(item.path));
  const items = all.filter((item) => !(item.isOnlyStaged && !statsAt(item.path) && isSpared(item)));

  const valued = items.filter(({ worth }) => worth === "work" || worth === "irreplaceable");
  const theirs = await madeByAgents(valued, scales, loss.sparesIndex);

  const weight: Weight = { keep: [], concerns: [] };
  for (const { path, worth } of items) {
    if (worth === "output" || worth === "committed") continue;

    if (worth !== "history" && worth !== "unseen") weight.keep.push(path);
    if (worth !== "doubtful" && !theirs.has(path)) weight.concerns.push({ concern: worth, path });
  }
  return weight;
}

/** The paths of the files that hold no work of the user's, on disk or staged. */
async function madeByAgents(items: readonly Item[], scales: Scales, sparesIndex = false): Promise<Set<string>> {
  if (items.length === 0) return new Set();

  const { root } = scales.place;
  const authorship = await scales.authorship();
  const changed = items.filter(({ path }) => authorship.hasChanged(recordedName(root, path)));

  const staged = changed.flatMap(({ path, staged }) => (staged ? { path, fingerprint: staged } : []));
  const atStake = sparesIndex ? [] : [...staged];
  for (const { path } of changed) {
    if (statsAt(path)) atStake.push(await contentOnDisk(path));
  }

  const harmless = await withoutUsersWork(atStake, authorship, root, { spared: sparesIndex ? staged : [] });
  const users = new Set(atStake.filter((content) => !harmless.has(content)).map(({ path }) => path));
  return new Set(changed.map(({ path }) => path).filter((path) => !users.has(path)));
}
