import { dirname, join } from "node:path";
import { findRoot } from "@idumb/core";
import { parse } from "jsonc-parser";
import { type ConfigFile, writeConfigs } from "./config-file.js";
import {
  type Entry,
  type Half,
  type Listing,
  type Place,
  placeOf,
  readListing,
  realFolder,
  SERVER,
  type Target,
  TUI,
} from "./places.js";
import { addPlugin, freshConfig, removePlugin, repointPlugin } from "./plugin-list.js";
import { findTwin, removalOf } from "./registrations.js";
import { pathInProject, relativeSpec } from "./specs.js";

export type InitResult = {
  text: string;
  /** `config` and `tuiConfig` are absolute paths, and `plugin` is the entry as it stands in `config`. */
  data: { config: string; tuiConfig: string; plugin: string; changed: boolean };
};

type Source = { packageFolder: string; shared: string | undefined };
type Plan = { home: ConfigFile; plugin: string; edits: ConfigFile[]; lines: string[] };

/** Leaves exactly one entry for each half of iDumb in the project's, or the user's, configs. Throws IdumbError. */
export async function init(target: Target): Promise<InitResult> {
  const dir = await realFolder(target.dir);
  const packageFolder = await realFolder(target.packageFolder);
  const place = placeOf(target, dir);
  const shared = place.isGlobal ? undefined : pathInProject(packageFolder, place.folder, dir);

  const listing = await readListing(place, SERVER, packageFolder);
  const server = plan(place, SERVER, listing, { packageFolder, shared });
  const tui = plan(place, TUI, await readListing(place, TUI, packageFolder), { packageFolder, shared });
  const edits = [...server.edits, ...tui.edits];
  await writeConfigs(edits);

  const lines = [...server.lines, ...tui.lines];
  const twin = await findTwin({ root: findRoot(dir), cwd: dir, packageFolder }, place.isGlobal);
  if (twin) lines.push(`iDumb is also registered in ${twin.source}. Keep one. To remove that, ${removalOf(twin)}.`);
  // OpenCode moves these settings by itself, but only while there is no tui.json.
  const outdated = tui.home.realPath ? undefined : listing.configs.find(hasTuiSettings);
  if (outdated) lines.push(`Move the theme, keybinds and tui settings of ${outdated.path} to ${tui.home.path}.`);
  if (shared === undefined) {
    lines.push("That path is particular to this machine: run idumb init again on another one, or if you move iDumb.");
  }
  lines.push(
    "",
    `Next, start opencode in ${place.isGlobal ? "any" : "this"} project (restart it if it is running) and pin a rule:`,
    "  /idumb:anchor Never push to main",
  );
  const data = { config: server.home.path, tuiConfig: tui.home.path, plugin: server.plugin, changed: edits.length > 0 };
  return { text: lines.join("\n"), data };
}

function plan(place: Place, half: Half, listing: Listing, { packageFolder, shared }: Source): Plan {
  const { configs, entries, ours, decisive } = listing;
  const inForce = ours.filter(({ isOverridden }) => !isOverridden);
  const kept = inForce.find(({ identity }) => identity === "this") ?? inForce[0];
  const surplus = ours.filter((entry) => entry !== kept);
  // Not in `.opencode`, because that folder makes OpenCode install packages at its next start.
  const fresh: ConfigFile = { path: join(place.folder, `${half.stem}.json`), text: "", specs: [] };
  const home = kept?.config ?? decisive ?? entries[0]?.config ?? configs[0] ?? fresh;
  const local = kept?.identity === "this" ? kept.spec : packageFolder;
  const plugin = shared === undefined ? local : relativeSpec(dirname(home.path), shared);

  const texts = new Map<ConfigFile, string>();
  if (home === fresh) texts.set(home, freshConfig(plugin, half.schema));
  else if (!kept) texts.set(home, addPlugin(home.text, plugin, half.schema));
  else if (kept.spec !== plugin) texts.set(home, repointPlugin(home.text, kept.index, plugin));
  // From the end, so that the indexes still to come hold.
  for (const { config, index } of surplus.toReversed()) {
    texts.set(config, removePlugin(texts.get(config) ?? config.text, index, half.schema));
  }

  const lines = [
    headline(home, kept, plugin),
    ...surplus.map(({ spec, config }) => `Removed another entry for iDumb from ${config.path}: ${spec}`),
    ...entries
      .filter(({ identity }) => identity === "missing")
      .map(
        ({ spec, config }) => `${config.path} also lists ${spec}, which does not exist. If it was iDumb, remove it.`,
      ),
  ];
  return { home, plugin, edits: [...texts].map(([config, text]) => ({ ...config, text })), lines };
}

function headline(home: ConfigFile, kept: Entry | undefined, plugin: string): string {
  if (kept?.spec === plugin) return `iDumb is already in ${home.path}: ${plugin}`;
  if (kept) return `Updated iDumb in ${home.path}: ${plugin} (was ${kept.spec})`;
  return home.realPath ? `Added iDumb to ${home.path}: ${plugin}` : `Created ${home.path} with iDumb: ${plugin}`;
}

function hasTuiSettings({ text }: ConfigFile): boolean {
  const settings: object = parse(text.replace(/^\uFEFF/, "")) ?? {};
  return ["theme", "keybinds", "tui"].some((key) => key in settings);
}
