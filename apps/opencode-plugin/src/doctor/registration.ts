import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Workspace } from "@idumb/core";
import { heartbeatOf, localTime } from "@idumb/plugin";
import { type Entry, globalPlace, type Half, readListing } from "../install/places.js";
import { distOf } from "../install/specs.js";
import type { Check } from "./check.js";

export async function checkRegistration(root: string, half: Half, packageFolder: string): Promise<Check[]> {
  const { ours: local } = await readListing({ folder: root, isGlobal: false }, half, packageFolder);
  const { ours: everywhere } = await readListing(globalPlace(), half, packageFolder);
  // The project may be the global config's own folder.
  const global = everywhere.filter(({ config }) => local.every((entry) => entry.config.path !== config.path));
  const entries = [...local, ...global];
  const init = local.length > 0 ? "idumb init" : "idumb init --global";
  if (entries.length === 0) {
    const fix = "Run idumb init, or idumb init --global for every project.";
    return [{ message: `not listed in the project's or the global ${half.stem}.json`, fix }];
  }
  if (entries.length > 1) {
    const paths = [...new Set(entries.map(({ config }) => config.path))].join(" and ");
    const isInBoth = local.length > 0 && global.length > 0;
    const fix = isInBoth ? "Run idumb uninstall, or idumb uninstall --global." : `Run ${init}, which keeps one.`;
    return [{ message: `registered ${entries.length} times, in ${paths}`, fix }];
  }
  return entries.map((entry) => checkEntry(entry, half, init));
}

function checkEntry({ spec, config }: Entry, { built }: Half, init: string): Check {
  const dist = distOf(spec, dirname(config.path));
  if (dist === undefined || existsSync(join(dist, built))) return { message: `registered in ${config.path}` };
  const listed = `${config.path} lists ${spec}`;
  return existsSync(dirname(dist))
    ? { message: `${listed}, which has no dist/${built}`, fix: "Run pnpm build in iDumb's clone, or install it again." }
    : { message: `${listed}, which does not exist`, fix: `Install the project's dependencies, or run ${init}.` };
}

export async function checkLoaded(workspace: Workspace): Promise<Check[]> {
  const { at } = await heartbeatOf(workspace).read();
  if (at) return [{ message: `last loaded in this project on ${localTime(new Date(at))}` }];
  const fix =
    "Start opencode here (restart it if it is running) and send a message. If this stays, read opencode --print-logs.";
  return [{ message: "OpenCode has not yet run a session with iDumb in this project", fix }];
}
