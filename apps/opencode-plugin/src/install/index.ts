import { dirname, join } from "node:path";
import { findRoot } from "@idumb/core";
import { parse } from "jsonc-parser";
import { type ConfigFile, newConfig } from "./config-file.js";
import { Edits } from "./edits.js";
import {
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
import { globalEntries, register, type Wanted } from "./register.js";
import { findTwin, removalOf } from "./registrations.js";
import { pathInProject, relativeSpec } from "./specs.js";

export type InitResult = {
  text: string;
  /** `config` and `tuiConfig` are absolute paths, and `plugin` is the entry as it stands in `config`. */
  data: { config: string; tuiConfig: string; plugin: string; changed: boolean };
};

type Source = { packageFolder: string; shared: string | undefined };
type Plan = { home: ConfigFile; plugin: string; lines: string[] };

/** Leaves exactly one entry for each half of iDumb in the project's, or the user's, configs. Throws IdumbError. */
export async function init(target: Target): Promise<InitResult> {
  const dir = await realFolder(target.dir);
  const packageFolder = await realFolder(target.packageFolder);
  const place = placeOf(target, dir);
  const shared = place.isGlobal ? undefined : pathInProject(packageFolder, place.folder, dir);

  const listing = await readListing(place, SERVER, packageFolder);
  const edits = new Edits();
  const server = plan(edits, place, SERVER, listing, { packageFolder, shared });
  const tui = plan(edits, place, TUI, await readListing(place, TUI, packageFolder), { packageFolder, shared });
  const { written, deleted } = await edits.apply();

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
  const data = {
    config: server.home.path,
    tuiConfig: tui.home.path,
    plugin: server.plugin,
    changed: written.length + deleted.length > 0,
  };
  return { text: lines.join("\n"), data };
}

function plan(edits: Edits, place: Place, half: Half, listing: Listing, { packageFolder, shared }: Source): Plan {
  const { configs, entries, ours } = listing;

  // Not in `.opencode`, because that folder makes OpenCode 1 install packages at its next start.
  const fresh = newConfig(join(place.folder, `${half.stem}.json`));
  const home = ours[0]?.config ?? entries[0]?.config ?? configs[0] ?? fresh;
  const spec = shared === undefined ? packageFolder : relativeSpec(dirname(home.path), shared);
  const wanted: [Wanted, ...Wanted[]] = place.isGlobal
    ? globalEntries(place, half, listing, spec)
    : [{ config: home, key: "plugin", spec }];

  const lines = register(edits, half, wanted, ours);
  for (const missing of entries.filter(({ identity }) => identity === "missing")) {
    lines.push(`${missing.config.path} also lists ${missing.spec}, which does not exist. If it was iDumb, remove it.`);
  }
  return { home: wanted[0].config, plugin: spec, lines };
}

function hasTuiSettings({ text }: ConfigFile): boolean {
  const settings: object = parse(text.replace(/^\uFEFF/, "")) ?? {};
  return ["theme", "keybinds", "tui"].some((key) => key in settings);
}
