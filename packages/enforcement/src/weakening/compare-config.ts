import { posix } from "node:path";
import type { CheckConfig, OutlineChange, Purpose, Script, Weakening } from "./types.js";

const WHAT_RUNS: Record<Purpose, string> = { tests: "the tests", types: "the type check", lint: "the linter" };
const MANIFEST = /(^|\/)(package\.json|pyproject\.toml|Cargo\.toml|tsconfig[^/]*)$/;

/** A setting that leaves one changed file and turns up in another has moved. */
export function loosenedConfig(changes: readonly OutlineChange[]): Weakening[] {
  const earlier = changes.flatMap(({ before }) => before?.config ?? []);
  const newProjects = changes.filter(({ path, before }) => !before && MANIFEST.test(path));
  const newFolders = new Set(newProjects.map(({ path }) => posix.dirname(path)));

  return changes.flatMap((change) => {
    const { path, before, after } = change;
    if (!before && newFolders.has(posix.dirname(path))) return [];

    const gained = changes.filter((other) => other !== change).flatMap(gainsOf);
    const known = new Set(
      (before?.config ? [before.config, ...changes.flatMap(lossesOf)] : earlier).flatMap((each) => each.looseners),
    );
    const subjects = (after?.config?.looseners ?? []).filter((loosener) => !known.has(loosener));

    // A file that is gone may have gone with its package. A check that needed it fails by itself.
    if (before?.config && after?.config) {
      subjects.push(...droppedDemands(before.config, after.config, gained));
      subjects.push(...loosenedScripts(before.config.scripts, after.config.scripts, gained));
    }
    return [...new Set(subjects)].map((subject): Weakening => ({ kind: "config", path, subject }));
  });
}

function gainsOf({ before, after }: OutlineChange): CheckConfig[] {
  return after?.config ? [without(after.config, before?.config)] : [];
}

function lossesOf({ before, after }: OutlineChange): CheckConfig[] {
  return before?.config ? [without(before.config, after?.config)] : [];
}

function without(config: CheckConfig, other: CheckConfig | undefined): CheckConfig {
  if (!other) return config;
  const ranBefore = new Set(other.scripts.flatMap(({ runs }) => runs));

  return {
    scripts: config.scripts.filter(({ runs }) => runs.some((purpose) => !ranBefore.has(purpose))),
    looseners: config.looseners.filter((loosener) => !other.looseners.includes(loosener)),
    demands: config.demands.filter((demand) => !other.demands.includes(demand)),
    floors: Object.fromEntries(Object.entries(config.floors).filter(([name]) => !(name in other.floors))),
  };
}

function droppedDemands(before: CheckConfig, after: CheckConfig, gained: readonly CheckConfig[]): string[] {
  const demands = new Set([after, ...gained].flatMap((config) => config.demands));
  const isImplied = (demand: string): boolean =>
    demands.has("strict") && /^(strict|noImplicit(Any|This)|disallow_)/.test(demand);
  const dropped = before.demands.filter((demand) => !demands.has(demand) && !isImplied(demand));

  const lowered = Object.entries(before.floors).flatMap(([name, was]) => {
    const now = [after, ...gained].find(({ floors }) => name in floors)?.floors[name] ?? 0;
    return now < was ? `lowers the least ${name} from ${was} to ${now}` : [];
  });
  return [...dropped.map((demand) => `turns off ${demand}`), ...lowered];
}

function loosenedScripts(
  before: readonly Script[],
  after: readonly Script[],
  gained: readonly CheckConfig[],
): string[] {
  const added = after.filter(({ name }) => !before.some((script) => script.name === name));

  return before.flatMap((was) => {
    const now = after.find(({ name }) => name === was.name);
    const label = was.name === "" ? "" : `"${was.name}" `;

    if (!now) {
      const heirs = [...(was.name === "test" ? added : after), ...gained.flatMap(({ scripts }) => scripts)];
      const lost = was.runs.filter((purpose) => !heirs.some(({ runs }) => runs.includes(purpose)));
      return lost.length > 0 && !added.some(({ runsUnknown }) => runsUnknown) ? `${label}is gone` : [];
    }

    const checkedBefore = was.runs.length > 0 || was.runsUnknown;
    if (!checkedBefore) return [];
    if (now.runs.length === 0 && !now.runsUnknown) return `${label}no longer checks anything`;

    // A program that iDumb does not know may have taken the work over.
    const lost = now.runsUnknown ? [] : was.runs.filter((purpose) => !now.runs.includes(purpose));
    const looseners = now.looseners.filter((loosener) => !was.looseners.includes(loosener));
    return [...lost.map((purpose) => `no longer runs ${WHAT_RUNS[purpose]}`), ...looseners].map((what) => label + what);
  });
}
