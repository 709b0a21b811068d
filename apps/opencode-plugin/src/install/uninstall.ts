import { existsSync, lstatSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { findRoot } from "@idumb/core";
import { HEARTBEAT_PATH } from "@idumb/plugin";
import { type ConfigFile, deleteConfig, writeConfigs } from "./config-file.js";
import { type Half, type Listing, placeOf, readListing, realFolder, SERVER, type Target, TUI } from "./places.js";
import { freshConfig, removePlugin } from "./plugin-list.js";
import { findTwin, removalOf } from "./registrations.js";

const USER_DATA = [".idumb", "TODO.md", ".opencode/specs"];

type UninstallResult = {
  text: string;
  data: { changed: boolean; edited: string[]; deleted: string[]; kept: string[] };
};
type Removal = ConfigFile & { wasCreated: boolean };

/** Takes every entry for iDumb out of the project's, or the user's, configs. Throws IdumbError. */
export async function uninstall(target: Target): Promise<UninstallResult> {
  const packageFolder = await realFolder(target.packageFolder);
  const dir = await realFolder(target.dir);
  const root = findRoot(dir);
  const place = placeOf(target, dir);

  const removals: Removal[] = [];
  for (const half of [SERVER, TUI]) removals.push(...plan(half, await readListing(place, half, packageFolder)));
  const edited = removals.filter(({ wasCreated }) => !wasCreated);
  const deleted = removals.filter(({ wasCreated }) => wasCreated);
  await writeConfigs(edited);
  for (const config of deleted) await deleteConfig(config);

  const twin = await findTwin({ root, cwd: dir, packageFolder }, place.isGlobal);
  // Else `doctor` would take it as proof for the next installation.
  if (!twin) await rm(join(root, HEARTBEAT_PATH), { force: true }).catch(() => undefined);

  const changed = removals.length > 0;
  const kept = USER_DATA.map((name) => join(root, name)).filter((path) => existsSync(path));
  const lines = [
    ...edited.map(({ path }) => `Removed iDumb from ${path}`),
    ...deleted.map(({ path }) => `Deleted ${path}, which held nothing but iDumb`),
    changed ? "Restart opencode if it is running." : `iDumb is not registered in ${place.folder}. Nothing was changed.`,
  ];
  if (twin) lines.push(`It is still in ${twin.source}. To remove that, ${removalOf(twin)}.`);
  if (place.isGlobal) lines.push(`Your data stays in each project: ${USER_DATA.join(", ")}`);
  else if (kept.length > 0) lines.push("Your data is kept:", ...kept.map((path) => `  ${path}`));
  const paths = (configs: Removal[]): string[] => configs.map(({ path }) => path);
  return { text: lines.join("\n"), data: { changed, edited: paths(edited), deleted: paths(deleted), kept } };
}

function plan({ schema }: Half, { configs, ours }: Listing): Removal[] {
  return configs.flatMap((config) => {
    const entries = ours.filter((entry) => entry.config === config);
    if (entries.length === 0) return [];
    // Git may have changed the line ends since.
    const isFresh = entries.some(({ spec }) => config.text.replaceAll("\r\n", "\n") === freshConfig(spec, schema));
    const text = entries.reduceRight((rest, { index }) => removePlugin(rest, index, schema), config.text);
    return [{ ...config, text, wasCreated: isFresh && !lstatSync(config.path).isSymbolicLink() }];
  });
}
