import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { runGit } from "@idumb/core";
import { isHostFlagSet } from "@idumb/plugin";
import { copyFolderOf } from "../install/bundle-copy.js";
import { readConfigs } from "../install/config-file.js";
import { globalPlace, type Half, hasOldGlobalName, listingOf, namesOf, SERVER, TUI } from "../install/places.js";
import { findRegistrations, type Registration, removalOf, type Start } from "../install/registrations.js";
import { distOf, namesBuiltFile } from "../install/specs.js";
import type { Check } from "./check.js";
import type { Major } from "./host.js";

const GIT_TIMEOUT_MS = 15_000;

export function checkPlugin(start: Start, major: Major): Promise<Check> {
  return checkRegistration(start, major, SERVER, SERVER);
}

/** OpenCode 2 ignores a project's tui.json, and loads the sidebar of every plugin that it has. */
export function checkSidebar(start: Start, major: Major): Promise<Check> {
  return checkRegistration(start, major, major === 1 ? TUI : SERVER, TUI);
}

/** Looks in the configs of `listedIn` for an entry that leads to the built file of `half`. */
async function checkRegistration(start: Start, major: Major, listedIn: Half, half: Half): Promise<Check> {
  const found = await findRegistrations({ ...start, searchesPastRoot: major === 2 }, listedIn);
  const inForce = found.filter((entry) => obstacleTo(entry, major) === undefined);

  const [first] = inForce;
  if (!first) return found[0] ? explainObstacle(found[0], major) : explainAbsence(start, listedIn);

  // Both hosts load a package once, however often it is listed.
  const packages = new Set(inForce.map(packageOf));
  if (packages.size === 1) return checkEntry(first, half);

  // Of two copies that `init` made, only the global one starts.
  const globalCopy = join(copyFolderOf(globalPlace()), "dist");
  const projectCopy = join(copyFolderOf({ folder: start.root, isGlobal: false }), "dist");
  const global = inForce.find((entry) => packageOf(entry) === globalCopy);
  if (global && packages.size === 2 && packages.has(projectCopy)) {
    const check = checkEntry(global, half);
    return { ...check, message: `${check.message}; that copy is used, and not the project's` };
  }

  const sources = [...new Set(inForce.map(({ source }) => source))].join(" and ");
  const isOnePlace = first.scope !== "other" && inForce.every(({ scope }) => scope === first.scope);
  const fix = isOnePlace
    ? `Run ${initFor(first)}, which keeps one.`
    : `Keep one: ${[...new Set(inForce.map(removalOf))].join(", or ")}.`;
  return { message: `registered ${inForce.length} times, in ${sources}`, fix };
}

function packageOf({ spec, config }: Registration): string {
  return distOf(spec, dirname(config.path)) ?? spec;
}

/** Why this OpenCode passes over the entry, if it does. */
function obstacleTo({ key, spec, config, isOverridden }: Registration, major: Major): string | undefined {
  if (major === 1) {
    if (key === "plugins") return 'OpenCode 1 loads nothing under "plugins"';
    return isOverridden ? "the plugin list of a stronger global config replaces that one" : undefined;
  }

  if (hasOldGlobalName(config)) return "OpenCode 2 does not read that file";
  return namesBuiltFile(spec) ? `OpenCode 2 loads only a package's folder, and not ${spec}` : undefined;
}

function explainObstacle(entry: Registration, major: Major): Check {
  const fix =
    entry.scope === "other"
      ? `List the package's folder under "plugin" there.`
      : `Run ${initFor(entry)}, which mends the entry.`;
  return { message: `listed in ${entry.source}, but ${obstacleTo(entry, major)}`, fix };
}

function checkEntry(entry: Registration, { built }: Half): Check {
  const { spec, config, scope, source } = entry;
  const dist = distOf(spec, dirname(config.path));
  if (dist === undefined || existsSync(join(dist, built))) {
    const isMachinePath = scope === "project" && isAbsolute(spec);
    const note = isMachinePath ? ", by a path of this machine that no teammate has; idumb init replaces it" : "";
    return { message: `registered in ${source}${note}` };
  }

  const listed = `${source} lists ${spec}`;
  const otherwise = scope === "other" ? "correct that path" : `run ${initFor(entry)}`;
  return existsSync(dirname(dist))
    ? { message: `${listed}, which has no dist/${built}`, fix: `Build or install that iDumb again, or ${otherwise}.` }
    : { message: `${listed}, which does not exist`, fix: `Install the project's dependencies, or ${otherwise}.` };
}

function initFor({ scope }: Registration): string {
  return scope === "global" ? "idumb init --global" : "idumb init";
}

/** An entry may be there, in a config that OpenCode passes over. */
async function explainAbsence(start: Start, half: Half): Promise<Check> {
  if (isHostFlagSet("OPENCODE_DISABLE_PROJECT_CONFIG")) {
    const message = "not listed globally, and OPENCODE_DISABLE_PROJECT_CONFIG hides the project's configs";
    return { message, fix: "Unset it, or run idumb init --global." };
  }
  const elsewhere = await findInSubfolders(start, half);
  if (elsewhere) {
    const message = `listed only in ${elsewhere}, which OpenCode does not read when started in ${start.cwd}`;
    return {
      message,
      fix: "Run opencode and idumb doctor in that subfolder, or move the entry to the project's root.",
    };
  }
  const fix = "Run idumb init, or idumb init --global for every project.";
  return { message: `not listed in the project's or the global ${half.stem}.json`, fix };
}

/** Asks git, which skips dependencies and build output. */
async function findInSubfolders({ root, packageFolder }: Start, half: Half): Promise<string | undefined> {
  const patterns = namesOf(half).map((name) => `*/${name}`);
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", ...patterns];
  const { stdout } = await runGit(args, { cwd: root, timeoutMs: GIT_TIMEOUT_MS });
  for (const name of stdout.split("\0").filter(Boolean)) {
    const configs = await readConfigs([join(root, name)]).catch(() => []);
    if (listingOf(configs, packageFolder).ours.length > 0) return join(root, name);
  }
  return undefined;
}
