import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { errnoOf, findRoot, IdumbError, messageOf } from "@idumb/core";
import { type ConfigFile, readConfigs } from "./config-file.js";
import { type Identity, identify } from "./specs.js";

/** OpenCode loads a plugin's server half and its TUI half from separate lists. */
export type Half = { stem: "opencode" | "tui"; schema: string; built: string };
export const SERVER: Half = { stem: "opencode", schema: "https://opencode.ai/config.json", built: "index.js" };
export const TUI: Half = { stem: "tui", schema: "https://opencode.ai/tui.json", built: "tui.js" };

/** A project's root, or the folder of the user's own OpenCode config. */
export type Place = { folder: string; isGlobal: boolean };
export type Entry = { config: ConfigFile; index: number; spec: string; identity: Identity };
export type Listing = { configs: ConfigFile[]; entries: Entry[]; ours: Entry[] };

/** `dir` is an absolute folder in the project; `packageFolder` is that of the installed bundle. */
export type Target = { dir: string; packageFolder: string; isGlobal?: boolean };

export function globalPlace(): Place {
  return { folder: join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode"), isGlobal: true };
}

/** OpenCode reads all of these files, and joins their `plugin` lists. */
export async function readListing({ folder, isGlobal }: Place, half: Half, packageFolder: string): Promise<Listing> {
  const names = [`${half.stem}.json`, `${half.stem}.jsonc`];
  if (!isGlobal) names.push(...names.map((name) => `.opencode/${name}`));
  else if (half === SERVER) names.push("config.json");
  const configs = await readConfigs(names.map((name) => join(folder, name)));
  const entries = configs.flatMap((config) =>
    config.specs.map(
      (spec, index): Entry => ({ config, index, spec, identity: identify(spec, dirname(config.path), packageFolder) }),
    ),
  );
  return { configs, entries, ours: entries.filter(({ identity }) => identity === "this" || identity === "elsewhere") };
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

/** The place that a command acts on, and the other one, where a second registration may be. `dir` is a real folder. */
export function placesOf({ isGlobal }: Target, dir: string): Record<"project" | "place" | "other", Place> {
  const project: Place = { folder: findRoot(dir), isGlobal: false };
  return isGlobal
    ? { project, place: globalPlace(), other: project }
    : { project, place: project, other: globalPlace() };
}
