import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { unescape as decoded } from "node:querystring";
import { pathToFileURL } from "node:url";
import type { Workspace } from "@idumb/core";
import { heartbeatOf, isHostFlagSet, localTime } from "@idumb/plugin";
import { SERVER } from "../install/places.js";
import { findRegistrations, type Registration, type Start } from "../install/registrations.js";
import { distOf } from "../install/specs.js";
import type { Check } from "./check.js";

type Origin = { codeReadAt: string; configReadAt: string; from: string | undefined };

const FIX =
  "Start opencode here (restart it if it is running) and send a message. If this stays, read opencode --print-logs.";

/** A heartbeat proves nothing about a registration, or a build of iDumb, that came after it. */
export async function checkLoaded(workspace: Workspace, start: Start): Promise<Check[]> {
  if (isHostFlagSet("OPENCODE_PURE")) {
    return [{ message: "OPENCODE_PURE is set, so OpenCode loads no plugin", fix: "Unset it." }];
  }
  const { at, codeReadAt, configReadAt, from } = await heartbeatOf(workspace).read();
  if (!at) return [{ message: "OpenCode has not yet run a session with iDumb in this project", fix: FIX }];
  const loaded = `last loaded in this project on ${localTime(new Date(at))}`;
  // The Plugin check names a config that cannot be read.
  const registrations = await findRegistrations(start, SERVER).catch(() => []);
  if (registrations.length === 0) {
    return [{ message: `${loaded}, but no registration is in force now`, fix: "Mend the Plugin finding first." }];
  }
  const origin = { codeReadAt: codeReadAt ?? at, configReadAt: configReadAt ?? at, from };
  const doubt = registrations.map((entry) => doubtAbout(entry, origin)).find(Boolean);
  return [doubt ? { message: `${loaded}, ${doubt}`, fix: FIX } : { message: loaded }];
}

function doubtAbout({ config, spec }: Registration, { codeReadAt, configReadAt, from }: Origin): string | undefined {
  if (hasChanged(config.path, configReadAt)) return `from before ${config.path} last changed`;
  const dist = distOf(spec, dirname(config.path));
  if (dist === undefined) return undefined;
  const built = join(dist, SERVER.built);
  if (!existsSync(built)) return `but ${built} is gone`;
  const isThisCopy = [dist, realpathSync(dist)].some((folder) => isWithin(from, folder));
  if (from !== undefined && !isThisCopy) return `but that was another iDumb, in ${from}`;
  // The folder too, since a package manager may link in files that keep an old time.
  const isNewer = hasChanged(built, codeReadAt) || hasChanged(dist, codeReadAt);
  return isNewer ? "from before this iDumb was built or installed" : undefined;
}

/** Compares decoded, since Bun and Node escape different characters in a URL. */
function isWithin(url: string | undefined, folder: string): boolean {
  return decoded(url ?? "").startsWith(decoded(`${pathToFileURL(folder).href}/`));
}

function hasChanged(path: string, since: string): boolean {
  const changedAt = Math.floor(statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  // No restart could clear a time in the future.
  return changedAt > Date.parse(since) && changedAt <= Date.now();
}
