import { join, resolve } from "node:path";
import { IdumbError, messageOf } from "@idumb/core";
import { configSearch } from "@idumb/plugin";
import { type ConfigFile, readConfigs } from "./config-file.js";
import { type Entry, globalPlace, type Half, listingOf, namesOf, pathsOf, readListing, SERVER } from "./places.js";
import { listPlugins } from "./plugin-list.js";

/** `cwd` is where OpenCode would be started, at or below the project's `root`. */
export type Start = {
  root: string;
  cwd: string;
  packageFolder: string;
  /** OpenCode 2 also reads the configs above a repository. */
  searchesPastRoot?: boolean;
};

/** `init` and `uninstall` manage the project's and the global entry. Any other is the user's to edit. */
export type Registration = Entry & { scope: "project" | "global" | "other"; source: string };

const INLINE = "OPENCODE_CONFIG_CONTENT";

/** Every entry for iDumb in the configs that either OpenCode reads, given this environment. Throws IdumbError. */
export async function findRegistrations(start: Start, half: Half): Promise<Registration[]> {
  const { root, cwd, packageFolder, searchesPastRoot } = start;
  const global = await readListing(globalPlace(), half, packageFolder);

  // The search for tui.json does not end at the repository's root.
  const { upward, folders } = configSearch(cwd, half === SERVER && !searchesPastRoot ? root : undefined);
  const paths = [...upward, ...folders].flatMap((folder) => namesOf(half).map((name) => join(folder, name)));
  const named = process.env[half.variable];
  const found = await readConfigs(named ? [...paths, resolve(cwd, named)] : paths);

  // The project, or a variable, may lead to the global file again.
  const globalInForce = global.ours.filter(({ isOverridden }) => !isOverridden);
  const configs = found.filter(({ realPath }) => globalInForce.every(({ config }) => config.realPath !== realPath));
  const inline = half === SERVER ? inlineConfig(cwd) : [];

  const managed = pathsOf({ folder: root, isGlobal: false }, half);
  const local = listingOf([...configs, ...inline], packageFolder).ours.map(
    (entry): Registration => ({
      ...entry,
      scope: managed.includes(entry.config.path) ? "project" : "other",
      source: inline.includes(entry.config) ? INLINE : entry.config.path,
    }),
  );
  return [
    ...local,
    ...global.ours.map((entry): Registration => ({ ...entry, scope: "global", source: entry.config.path })),
  ];
}

/** A registration that a command on the project's or the global configs does not reach. Never throws. */
export async function findTwin(start: Start, isGlobal: boolean): Promise<Registration | undefined> {
  const found = await findRegistrations(start, SERVER).catch(() => []);
  const managed = pathsOf(isGlobal ? globalPlace() : { folder: start.root, isGlobal }, SERVER);
  return found.find(({ config }) => !managed.includes(config.path));
}

/** What takes this registration away, worded to follow "To remove that,". */
export function removalOf({ scope, source }: Registration): string {
  if (scope === "other") return `take the entry out of ${source}`;
  return `run idumb uninstall${scope === "global" ? " --global" : ""}`;
}

export function inlineConfig(cwd: string): ConfigFile[] {
  const text = process.env[INLINE];
  try {
    return text ? [{ path: join(cwd, INLINE), text, listed: listPlugins(text) }] : [];
  } catch (cause) {
    throw new IdumbError("storage", `${INLINE}: ${messageOf(cause)}`, { cause });
  }
}
