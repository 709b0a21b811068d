// Reads what a manifest, a Makefile or a runner's settings demand of the project's check.

import { posix } from "node:path";
import { labelOf, lenientFlagsIn, NO_TESTS_THERE, scriptsOf } from "./scripts.js";
import { type Setting, settingsOfIni, settingsOfObjects } from "./settings.js";
import type { CheckConfig } from "./types.js";

const OBJECTS =
  /^(package\.json|tsconfig[\w.-]*\.json|(vitest|vite|jest|playwright)(\.[\w-]+)?\.config\.\w+|\.(mocharc|nycrc|c8rc)(\.(c?js|jsonc?))?)$/i;
const INI =
  /^(pyproject\.toml|\.?pytest\.ini|tox\.ini|setup\.cfg|\.coveragerc|\.?mypy\.ini|Cargo\.toml|conftest\.py)$/i;
const RECIPES = /^((GNU)?makefile|\.?justfile)$/i;
const COMMANDS = /(^|\/)(\.github\/workflows\/[^/]+\.ya?ml|(run[-_]?)?(tests?|check|ci|verify)\.sh)$/i;

const IGNORES =
  /^(exclude|ignore|testIgnore|(test|coverage)PathIgnorePatterns|norecursedirs|omit|collect_ignore(_glob)?)$/;
const LENIENT = /^(passWithNoTests|dangerouslyIgnoreUnhandledErrors|noCheck|ignore_errors|ignore_outcome)$/;
const STRICT =
  /^(strict\w*|noImplicit\w+|noUnchecked\w+|noUnused\w+|exactOptionalPropertyTypes|checkJs|xfail_strict|disallow_untyped_defs|check-coverage)$/;
/** These are on unless they are turned off: by `strict`, or in Cargo. */
const ON_BY_DEFAULT = /^(strict[A-Z]\w+|noImplicit(Any|This)|test|doctest|autotests)$/;
const FLOOR = /^(lines|branches|functions|statements|fail_under)$/;
const FLOOR_FLAG = /--(cov-fail-under|fail-under(?:-lines)?|lines|branches|functions|statements)[= ](\d+(?:\.\d+)?)/g;

export function isCheckConfig(path: string): boolean {
  const name = posix.basename(path);

  return OBJECTS.test(name) || INI.test(name) || RECIPES.test(name) || COMMANDS.test(path);
}

/** Undefined for a file that does not parse. */
export function configOf(path: string, source: string): CheckConfig | undefined {
  const name = posix.basename(path);
  const config: CheckConfig = { scripts: [], looseners: [], demands: [], floors: {} };
  const uncommented = source.replace(/(^|[ \t])#.*/gm, "");

  const settings = OBJECTS.test(name) ? settingsOfObjects(source) : INI.test(name) ? settingsOfIni(uncommented) : [];
  if (!settings) return undefined;

  for (const setting of settings) {
    if (isAboutChecks(name, setting)) readSetting(setting, config);
  }
  for (const [, flag = "", value] of uncommented.matchAll(FLOOR_FLAG)) config.floors[floorName(flag)] = Number(value);

  const scripts = settings.filter(({ keys }) => keys.length === 2 && keys[0] === "scripts");
  if (name === "package.json")
    config.scripts = scriptsOf(new Map(scripts.map(({ keys, value }) => [keys[1] ?? "", value])));
  if (RECIPES.test(name)) config.scripts = scriptsOf(recipesOf(uncommented));
  if (COMMANDS.test(path)) config.scripts = scriptsOf(new Map([["", commandsOf(uncommented)]]));

  return config;
}

/** A file that serves many tools has settings of the same names for other ends. */
function isAboutChecks(name: string, { keys }: Setting): boolean {
  const [first = ""] = keys;

  if (name === "package.json") return /^(jest|mocha|nyc|c8|ava)$/.test(first);
  if (name === "Cargo.toml")
    return /^(test|doctest|autotests)$/.test(keys.at(-1) ?? "") && /^(lib|package)$/.test(first);
  if (name.startsWith("tsconfig")) return first === "compilerOptions";
  if (/^vite(st)?\./.test(name))
    return keys.includes("test") && !keys.some((key) => /^(deps|server|optimizer)$/.test(key));

  return !/^(pyproject\.toml|setup\.cfg|tox\.ini)$/.test(name) || /pytest|coverage|mypy|pyright|testenv/.test(first);
}

function readSetting({ keys, value }: Setting, config: CheckConfig): void {
  const key = keys.at(-1) ?? "";
  const isOn = /^true$/i.test(value);

  if (IGNORES.test(key) && !NO_TESTS_THERE.test(value)) {
    const isCoverage = /coverage|omit/i.test(keys.join(" "));
    const leavesOutTests = /test|spec|config/.test(value);
    if (!isCoverage) config.looseners.push(`ignores ${labelOf(value)}`);
    else if (!leavesOutTests) config.looseners.push(`leaves ${labelOf(value)} out of coverage`);
  }
  if (/^(testNamePattern|grep|grepInvert)$/.test(key)) config.looseners.push(`picks tests by ${labelOf(value)}`);
  if (LENIENT.test(key) && isOn) config.looseners.push(`turns on ${key}`);
  if (ON_BY_DEFAULT.test(key) && /^false$/i.test(value)) config.looseners.push(`turns off ${key}`);
  if (STRICT.test(key) && isOn) config.demands.push(key);
  if (FLOOR.test(key) && /^\d/.test(value)) config.floors[floorName(key)] ??= Number.parseFloat(value);

  if (key === "addopts" || key === "commands") {
    config.looseners.push(...lenientFlagsIn(` ${value}`).map((flag) => `has ${flag}`));
  }
}

/** A threshold is the same one as a flag and as a setting. */
function floorName(key: string): string {
  return /fail.under/.test(key) ? "coverage" : `coverage of ${key}`;
}

/** The commands of each target. A prerequisite is written as a call of it. */
function recipesOf(source: string): Map<string, string> {
  const recipes = new Map<string, string>();
  const variables = new Map<string, string>();
  let target: string | undefined;

  for (const line of source.replace(/\\\n/g, " ").split("\n")) {
    const [, variable, value = ""] = /^(\w+) *[:?]?=(.*)/.exec(line) ?? [];
    const [, name, needs = ""] = /^([\w./-]+)(?:\s[^:=]*)?:(?!=)(.*)/.exec(line) ?? [];

    if (variable) variables.set(variable, value.trim().slice(0, 400));
    if (/^\S/.test(line)) target = name;
    if (target === undefined) continue;

    const [prerequisites = "", inline = ""] = needs.split(";");
    const commands = name ? `${prerequisites.trim() && `make ${prerequisites}`}\n${inline}` : line;
    const expanded = commands.replace(/\$[({](\w+)[)}]/g, (written, key: string) => variables.get(key) ?? written);
    recipes.set(target, `${recipes.get(target) ?? ""}\n${expanded}`);
  }
  return recipes;
}

/** The commands of a shell script or of a workflow. */
function commandsOf(source: string): string {
  const lines = source.replace(/\\\n/g, " ").split("\n");
  const commands = lines.map((line) => line.trim().replace(/^(- )?run: ?[|>]?/, ""));

  return commands.filter((line) => !/^(- |[\w-]+:( |$))/.test(line)).join("\n");
}
