import { join, resolve } from "node:path";
import { configSearch, globalConfigFolder } from "@idumb/plugin";
import { type ConfigFile, readConfigs } from "./config-file.js";
import { addDepth, readDepth, removeDepth } from "./depth-setting.js";
import type { Edits } from "./edits.js";
import { namesOf, type Place, SERVER } from "./places.js";

/** The config files that OpenCode 2 reads when started in `cwd`, weakest first. With no `cwd`, the global ones. */
export function readOpenCode2Configs(cwd?: string): Promise<ConfigFile[]> {
  const namesIn = (folder: string): string[] => namesOf(SERVER).map((name) => join(folder, name));
  const global = namesIn(globalConfigFolder());
  if (cwd === undefined) return readConfigs(global);

  // Unlike OpenCode 1, it searches past the repository's root.
  const downward = configSearch(cwd).upward.toReversed();
  const named = process.env[SERVER.variable];

  return readConfigs([
    ...global,
    ...(named ? [resolve(cwd, named)] : []),
    ...downward.flatMap(namesIn),
    ...downward.flatMap((folder) => namesIn(join(folder, ".opencode"))),
  ]);
}

/**
 * Lets subagents nest `maxDepth` deep, through the config `home`. Returns a line when the user must do that instead.
 * OpenCode 2 takes the whole `experimental` block from the strongest config that has one. So a block in `home` would
 * either have no effect, or switch off the user's own.
 */
export async function planDepth(edits: Edits, place: Place, home: ConfigFile, maxDepth: number): Promise<string[]> {
  const homeText = removeDepth(edits.textOf(home) ?? "");
  edits.set(home, homeText);

  const onDisk = await readOpenCode2Configs(place.isGlobal ? undefined : place.folder);
  const configs = onDisk.some(({ path }) => path === home.path) ? onDisk : [...onDisk, home];
  const usersOwn = configs.map((config) => ({ config, ...readDepth(removeDepth(edits.textOf(config) ?? "")) }));

  const strongest = usersOwn.findLast(({ hasBlock }) => hasBlock);
  if (strongest?.depth !== undefined) return [];

  // OpenCode 1 would let the new key override this one, so the user's number is the one to write.
  const chosen = usersOwn.findLast(({ openCode1Depth }) => openCode1Depth !== undefined)?.openCode1Depth;
  const depth = chosen === undefined ? maxDepth : chosen;

  // Both hosts allow one level by themselves.
  if (typeof depth !== "number" || depth <= 1) return [];

  if (strongest && strongest.config.path !== home.path) {
    const setting = `"subagent_depth": ${depth}`;
    return [`For nested subagents on OpenCode 2, add ${setting} to "experimental" in ${strongest.config.path}.`];
  }

  edits.set(home, addDepth(homeText, depth));
  return [];
}
