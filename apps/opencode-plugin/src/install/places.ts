import { realpath, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { errnoOf, findRoot, IdumbError, messageOf } from "@idumb/core";
import { globalConfigFolder } from "@idumb/plugin";
import { type ConfigFile, readConfigs } from "./config-file.js";
import { CONFIG_SCHEMA, hasPluginList, type Listed } from "./plugin-list.js";
import { type Identity, identify } from "./specs.js";

/** OpenCode 1 loads a plugin's server half and its TUI half from separate lists. */
export type Half = {
  stem: "opencode" | "tui";
  schema: string;
  built: string;
  /** Names one more config file. */
  variable: string;
};
export const SERVER: Half = {
  stem: "opencode",
  schema: CONFIG_SCHEMA,
  built: "index.js",
  variable: "OPENCODE_CONFIG",
};
export const TUI: Half = {
  stem: "tui",
  schema: "https://opencode.ai/tui.json",
  built: "tui.js",
  variable: "OPENCODE_TUI_CONFIG",
};

/** A project's root, or the folder of the user's own OpenCode config. */
export type Place = { folder: string; isGlobal: boolean };

/** `isOverridden` says that OpenCode 1 passes over the entry, because a stronger global file has a list. */
export type Entry = Listed & { config: ConfigFile; identity: Identity; isOverridden: boolean };

/** `decisive` is the config whose list overrides the others, where lists are not joined. */
export type Listing = { configs: ConfigFile[]; entries: Entry[]; ours: Entry[]; decisive: ConfigFile | undefined };

/** `dir` is an absolute folder in the project; `packageFolder` is that of the installed bundle. */
export type Target = { dir: string; packageFolder: string; isGlobal?: boolean };

/** OpenCode 2 does not read this global config. */
const OLD_GLOBAL_NAME = "config.json";

export function hasOldGlobalName({ path }: ConfigFile): boolean {
  return path === join(globalConfigFolder(), OLD_GLOBAL_NAME);
}

export function globalPlace(): Place {
  return { folder: globalConfigFolder(), isGlobal: true };
}

export function namesOf({ stem }: Half): [string, string] {
  return [`${stem}.json`, `${stem}.jsonc`];
}

/** The configs that OpenCode reads at a place, in the order in which `init` prefers them. */
export function pathsOf({ folder, isGlobal }: Place, half: Half): string[] {
  const names: string[] = namesOf(half);
  if (!isGlobal) names.push(...names.map((name) => `.opencode/${name}`));
  else if (half === SERVER) names.push(OLD_GLOBAL_NAME);
  return names.map((name) => join(folder, name));
}

export function projectConfigPaths(place: Place): string[] {
  return [...pathsOf(place, SERVER), ...pathsOf(place, TUI)];
}

/** OpenCode 1 joins the `plugin` lists of all configs, but of its three global ones it keeps only the strongest. */
export async function readListing(place: Place, half: Half, packageFolder: string): Promise<Listing> {
  const configs = await readConfigs(pathsOf(place, half));
  const rivals = place.isGlobal && half === SERVER ? configs.filter(({ text }) => hasPluginList(text)) : [];
  const decisive = rivals.findLast((config) => !hasOldGlobalName(config)) ?? rivals[0];
  return listingOf(configs, packageFolder, decisive);
}

export function listingOf(configs: ConfigFile[], packageFolder: string, decisive?: ConfigFile): Listing {
  const entries = configs.flatMap((config) =>
    config.listed.map((listed): Entry => {
      const identity = identify(listed.spec, dirname(config.path), packageFolder);
      return { ...listed, config, identity, isOverridden: decisive !== undefined && config !== decisive };
    }),
  );
  const ours = entries.filter(({ identity }) => identity === "this" || identity === "elsewhere");
  return { configs, entries, ours, decisive };
}

export async function realFolder(path: string): Promise<string> {
  const stats = await stat(path).catch((cause: unknown): never => {
    if (errnoOf(cause) === "ENOENT" || errnoOf(cause) === "ENOTDIR") {
      throw new IdumbError("usage", `The folder ${path} does not exist. Check the path, or create it first.`);
    }
    throw new IdumbError("storage", `Cannot open ${path}: ${messageOf(cause)}`, { cause });
  });
  if (!stats.isDirectory()) throw new IdumbError("usage", `${path} is a file. Name the project's folder.`);
  return realpath(path);
}

/** The place that a command acts on. `dir` is a real folder. */
export function placeOf({ isGlobal }: Target, dir: string): Place {
  return isGlobal ? globalPlace() : { folder: findRoot(dir), isGlobal: false };
}
