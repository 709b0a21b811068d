import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { runProgram } from "@idumb/core";
import { isHostFlagSet } from "@idumb/plugin";
import { readConfigs } from "../install/config-file.js";
import { globalPlace, type Half, listingOf, namesOf, readListing } from "../install/places.js";
import { findRegistrations, type Registration, removalOf, type Start } from "../install/registrations.js";
import { distOf } from "../install/specs.js";
import type { Check } from "./check.js";

const GIT_TIMEOUT_MS = 15_000;

export async function checkRegistration(start: Start, half: Half): Promise<Check[]> {
  const [first, ...more] = await findRegistrations(start, half);
  if (!first) return [await explainAbsence(start, half)];
  if (more.length === 0) return [checkEntry(first, half)];
  const all = [first, ...more];
  const sources = [...new Set(all.map(({ source }) => source))].join(" and ");
  const fix =
    first.scope !== "other" && more.every(({ scope }) => scope === first.scope)
      ? `Run ${initFor(first)}, which keeps one.`
      : `Keep one: ${[...new Set(all.map(removalOf))].join(", or ")}.`;
  return [{ message: `registered ${all.length} times, in ${sources}`, fix }];
}

function checkEntry(entry: Registration, { built }: Half): Check {
  const { spec, config, scope, source } = entry;
  const dist = distOf(spec, dirname(config.path));
  if (dist === undefined || existsSync(join(dist, built))) return { message: `registered in ${source}` };
  const listed = `${source} lists ${spec}`;
  const otherwise = scope === "other" ? "correct that path" : `run ${initFor(entry)}`;
  return existsSync(dirname(dist))
    ? { message: `${listed}, which has no dist/${built}`, fix: "Run pnpm build in iDumb's clone, or install it again." }
    : { message: `${listed}, which does not exist`, fix: `Install the project's dependencies, or ${otherwise}.` };
}

function initFor({ scope }: Registration): string {
  return scope === "global" ? "idumb init --global" : "idumb init";
}

/** An entry may be there, in a config that OpenCode passes over. */
async function explainAbsence(start: Start, half: Half): Promise<Check> {
  const { ours, decisive } = await readListing(globalPlace(), half, start.packageFolder);
  if (ours[0] && decisive) {
    const message = `listed in ${ours[0].config.path}, but the plugin list of ${decisive.path} replaces that one`;
    return { message, fix: "Run idumb init --global, which moves the entry." };
  }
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
  const { stdout } = await runProgram("git", args, { cwd: root, timeoutMs: GIT_TIMEOUT_MS });
  for (const name of stdout.split("\0").filter(Boolean)) {
    const configs = await readConfigs([join(root, name)]).catch(() => []);
    if (listingOf(configs, packageFolder).ours.length > 0) return join(root, name);
  }
  return undefined;
}
