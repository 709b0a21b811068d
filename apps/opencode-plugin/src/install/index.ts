import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { findRoot, IdumbError, Storage, settingsSchema, Workspace } from "@idumb/core";
import { copyFolderOf, isSharedCopy, readBundle, writeCopy } from "./bundle-copy.js";
import { chooseGlobal, choosePersonal, chooseShared, chooseTeams, type Site } from "./choose.js";
import { commandHint } from "./command-hint.js";
import type { ConfigFile } from "./config-file.js";
import { parseConfig, valueAt } from "./config-tree.js";
import { planDepth } from "./depth.js";
import { Edits } from "./edits.js";
import { Repository } from "./git.js";
import { setUpMerging } from "./merge-driver.js";
import {
  type Half,
  type Place,
  placeOf,
  projectConfigPaths,
  readListing,
  realFolder,
  SERVER,
  type Target,
  TUI,
} from "./places.js";
import { type Choice, register } from "./register.js";
import { findTwin, removalOf } from "./registrations.js";
import { relativeSpec } from "./specs.js";

export type InitResult = {
  text: string;
  /** `config` and `tuiConfig` are absolute paths, and `plugin` is the entry as it stands in `config`. */
  data: { config: string; tuiConfig: string; plugin: string; changed: boolean };
};

/** "team" is a plain `init` in a project that shares its set-up already. That set-up stays. */
type Kind = "personal" | "shared" | "global" | "team";

const FIRST_RULE = '/idumb:anchor Never force-push --deny-command "git push*--force*" --deny-command "git push* -f*"';

/** Copies iDumb into the project or the user's config folder, and registers the copy. Throws IdumbError. */
export async function init(target: Target & { isShared?: boolean }): Promise<InitResult> {
  const dir = await realFolder(target.dir);
  const packageFolder = await realFolder(target.packageFolder);
  const place = placeOf(target, dir);
  const bundle = readBundle(packageFolder);
  const repository = place.isGlobal ? undefined : await Repository.at(place.folder);

  const siteOf = async (half: Half): Promise<Site> => {
    return { place, half, repository, listing: await readListing(place, half, packageFolder) };
  };
  const serverSite = await siteOf(SERVER);
  const tuiSite = await siteOf(TUI);

  const kind = await kindOf(serverSite, target.isShared);
  const server = await choose(kind, serverSite);
  const tui = await choose(kind, tuiSite);
  if (kind === "team") leadToSamePackage(tui, server);

  const edits = new Edits();
  const lines = [...register(edits, SERVER, server), ...register(edits, TUI, tui)];
  if (kind !== "team") {
    // Of two global entries, OpenCode 2 reads the last.
    const { config } = server.wanted[1] ?? server.wanted[0];
    lines.push(...(await planDepth(edits, place, config, maxDepthAt(place))));
  }

  if (kind === "shared" && repository) await requireShareable(place, repository);

  const home = server.wanted[0].config;
  const tuiHome = tui.wanted[0].config;
  const copyFolder = copyFolderOf(place);
  const hadCopy = existsSync(copyFolder);
  let isCopied = false;

  // The copy comes before the entries, so that none ever leads to nothing.
  const { written, deleted } = await edits.apply(async () => {
    if (kind !== "team") isCopied = await writeCopy(place, bundle, kind === "shared" || isSharedCopy(place));
    if (kind !== "shared") for (const config of [home, tuiHome]) await keepOutOfGit(config, repository);
  });
  await repository?.dropUnusedExcludes(projectConfigPaths(place));
  if (isCopied) lines.unshift(`${hadCopy ? "Replaced the iDumb in" : "Copied iDumb to"} ${copyFolder}`);

  const runsFrom = existsSync(copyFolder) ? copyFolder : packageFolder;
  if (repository) lines.push(...(await setUpMerging(place.folder, runsFrom)));

  const twin = await findTwin({ root: findRoot(dir), cwd: dir, packageFolder }, place.isGlobal);
  if (twin) lines.push(`iDumb is also registered in ${twin.source}. To remove that, ${removalOf(twin)}.`);

  lines.push(
    ...warningsAbout(serverSite, tuiSite, tuiHome),
    summaryOf(kind, place, [copyFolder, home.path, tuiHome.path]),
    ...commandHint(kind === "team" ? packageFolder : copyFolder, bundle),
    "",
    `Next, start opencode in ${place.isGlobal ? "any" : "this"} project (restart it if it is running) and pin a rule:`,
    `  ${FIRST_RULE}`,
  );

  const changed = isCopied || written.length + deleted.length > 0;
  const data = { config: home.path, tuiConfig: tuiHome.path, plugin: server.wanted[0].spec, changed };
  return { text: lines.join("\n"), data };
}

async function kindOf(site: Site, isShared = false): Promise<Kind> {
  if (site.place.isGlobal) return "global";
  if (isShared) return "shared";
  return (await chooseTeams(site)) ? "team" : "personal";
}

async function choose(kind: Kind, site: Site): Promise<Choice> {
  if (kind === "global") return chooseGlobal(site);
  if (kind === "shared") return chooseShared(site);

  const teams = kind === "team" ? await chooseTeams(site) : undefined;
  return teams ?? choosePersonal(site);
}

/** A team may share the plugin's entry only. The sidebar must then come from that iDumb, and not from a copy. */
function leadToSamePackage({ wanted: [tui] }: Choice, { wanted: [server] }: Choice): void {
  const isPath = server.spec.startsWith(".");
  const folder = join(dirname(server.config.path), server.spec);
  tui.spec = isPath ? relativeSpec(dirname(tui.config.path), folder) : server.spec;
}

function maxDepthAt({ folder, isGlobal }: Place): number {
  const settings = isGlobal ? settingsSchema.parse({}) : new Workspace(folder).settings;
  return settings.delegation.maxDepth;
}

/** Git never looks into an ignored folder, so no `.gitignore` of iDumb's could bring the copy back. */
async function requireShareable({ folder }: Place, repository: Repository): Promise<void> {
  // A pattern that ends in a slash matches only a folder that exists.
  await new Storage(folder).prepare();

  const pattern = await repository.patternHiding(join(folder, ".idumb"));
  if (pattern) {
    const message = `git ignores .idumb (${pattern}), so iDumb cannot be shared. Remove that pattern: .idumb keeps your own data out of git by itself.`;
    throw new IdumbError("storage", message);
  }
}

async function keepOutOfGit({ path, realPath }: ConfigFile, repository: Repository | undefined): Promise<void> {
  const isNew = realPath === undefined;
  if (isNew && repository && !(await repository.ignores(path))) await repository.exclude(path);
}

function warningsAbout(server: Site, tui: Site, tuiHome: ConfigFile): string[] {
  const warnings = [...server.listing.entries, ...tui.listing.entries]
    .filter(({ identity }) => identity === "missing")
    .map(({ spec, config }) => `${config.path} also lists ${spec}, which does not exist. If it was iDumb, remove it.`);

  // OpenCode 1 moves these settings by itself, but only while there is no tui.json.
  const blocksTheMove = tuiHome.realPath === undefined && tuiHome.path.endsWith(".json");
  const outdated = blocksTheMove ? server.listing.configs.find(hasTuiSettings) : undefined;
  if (outdated) warnings.push(`Move the theme, keybinds and tui settings of ${outdated.path} to ${tuiHome.path}.`);

  return warnings;
}

function hasTuiSettings({ text }: ConfigFile): boolean {
  const root = parseConfig(text);
  return ["theme", "keybinds", "tui"].some((key) => valueAt(root, key));
}

function summaryOf(kind: Kind, place: Place, paths: string[]): string {
  const names = paths.map((path) => relative(place.folder, path));

  return {
    personal: "This set-up is yours alone. For one to commit, run idumb init --shared.",
    shared: `Commit these, and every clone has iDumb: ${names.join(" ")}`,
    global: "This set-up serves all your projects.",
    team: isSharedCopy(place)
      ? "This project shares its iDumb, so that stays as it is. To replace it with this build, run idumb init --shared."
      : "This project shares that entry, so it stays. Your package manager upgrades the iDumb there.",
  }[kind];
}
