import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { IdumbError } from "@idumb/core";
import { copyFolderOf, isSharedCopy } from "./bundle-copy.js";
import { type ConfigFile, newConfig } from "./config-file.js";
import type { Repository } from "./git.js";
import { type Entry, type Half, hasOldGlobalName, type Listing, namesOf, type Place, pathsOf } from "./places.js";
import type { Choice, Wanted } from "./register.js";
import { distOf, folderSpec, isPortable, relativeSpec } from "./specs.js";

// Which config gets iDumb's entry, for each kind of set-up. A new one goes into `.opencode/` only as a last resort,
// because that folder makes OpenCode 1 install packages at its next start.

/** One half's configs at a place. `repository` is undefined outside git, and for the global folder. */
export type Site = { place: Place; half: Half; listing: Listing; repository: Repository | undefined };

/**
 * OpenCode 2 does not read config.json, and on OpenCode 1 a `plugin` list in opencode.json would replace the one
 * there. So a global folder with such a list gets one entry for each host.
 */
export function chooseGlobal({ place, half, listing }: Site): Choice {
  const { configs, ours, decisive } = listing;
  const readByBoth = configs.filter((config) => !hasOldGlobalName(config));
  const home = preferred(readByBoth, listing) ?? newConfig(join(place.folder, namesOf(half)[0]));

  if (decisive && hasOldGlobalName(decisive)) {
    return {
      wanted: [entryForCopy(place, decisive), { ...entryForCopy(place, home), key: "plugins" }],
      replaced: ours,
    };
  }
  return { wanted: [entryForCopy(place, decisive ?? home)], replaced: ours };
}

/** A config that git shares. */
export async function chooseShared(site: Site): Promise<Choice> {
  const candidates = await filter(candidatesOf(site), async ({ path }) => !(await site.repository?.ignores(path)));
  const home = preferred(candidates.filter(exists), site.listing) ?? candidates[0];
  if (!home) {
    const message = `git ignores every ${site.half.stem}.json that a teammate's OpenCode would read. Stop ignoring one.`;
    throw new IdumbError("storage", message);
  }
  return { wanted: [entryForCopy(site.place, home)], replaced: site.listing.ours };
}

/** A config that git ignores, or a new one for git to ignore. Outside git, any. */
export async function choosePersonal(site: Site): Promise<Choice> {
  const { place, half, listing, repository } = site;

  const ignored = await filter(listing.configs, async (config) => !(await isShared(site, config)));
  const unused = await filter(
    candidatesOf(site),
    async (config) => !exists(config) && !(await repository?.tracks(config.path)),
  );

  // In git, the .json name stays free for a config that the team may add: a pull would overwrite an ignored one.
  const jsonc = repository && unused.find(({ path }) => path === join(place.folder, namesOf(half)[1]));
  const home = preferred(ignored, listing) ?? jsonc ?? unused[0];
  if (!home) {
    const message = `git shares every ${half.stem}.json here, so none can be your own. Use --shared or --global.`;
    throw new IdumbError("storage", message);
  }

  const teams = await teamEntries(site);
  return { wanted: [entryForCopy(place, home)], replaced: listing.ours.filter((entry) => !teams.includes(entry)) };
}

/** The team's own entry, in a form that both hosts load, if the project has one that leads to an iDumb. */
export async function chooseTeams(site: Site): Promise<Choice | undefined> {
  const { place, half, listing } = site;
  const copyDist = join(copyFolderOf(place), "dist");

  const entry = (await teamEntries(site)).find(({ spec, config }) => {
    const dist = distOf(spec, dirname(config.path));
    if (dist === copyDist) return isSharedCopy(place);
    return dist === undefined || existsSync(join(dist, half.built));
  });
  return (
    entry && { wanted: [{ config: entry.config, key: "plugin", spec: folderSpec(entry.spec) }], replaced: listing.ours }
  );
}

/** The entries that git shares and that can work on another machine. */
function teamEntries(site: Site): Promise<Entry[]> {
  const { place, listing, repository } = site;
  const portable = listing.ours.filter(({ spec, config }) => isPortable(spec, dirname(config.path), place.folder));

  return filter(portable, async ({ config }) => (repository ? isShared(site, config) : isSharedCopy(place)));
}

async function isShared({ repository }: Site, { path }: ConfigFile): Promise<boolean> {
  return repository !== undefined && !(await repository.ignores(path));
}

/** The one that lists iDumb, else one that lists any plugin, else the first. */
function preferred(configs: ConfigFile[], { ours, entries }: Listing): ConfigFile | undefined {
  return [...ours, ...entries].find(({ config }) => configs.includes(config))?.config ?? configs[0];
}

/** Every config that the project has or could have. A second name for a linked file is neither. */
function candidatesOf({ place, half, listing }: Site): ConfigFile[] {
  return pathsOf(place, half).flatMap((path) =>
    existsSync(path) ? listing.configs.filter((config) => config.path === path) : [newConfig(path)],
  );
}

function entryForCopy(place: Place, config: ConfigFile): Wanted {
  return { config, key: "plugin", spec: relativeSpec(dirname(config.path), copyFolderOf(place)) };
}

function exists({ realPath }: ConfigFile): boolean {
  return realPath !== undefined;
}

async function filter<Item>(items: readonly Item[], test: (item: Item) => Promise<boolean>): Promise<Item[]> {
  const results = await Promise.all(items.map(test));
  return items.filter((_, index) => results[index]);
}
