import type { Entry, Rule } from "../rule.js";
import { list } from "../text.js";
import { BUILDS } from "./builds.js";
import { CONTAINERS } from "./containers.js";
import { DATABASES } from "./databases.js";
import { EDITORS } from "./editors.js";
import { FILES } from "./files.js";
import { GIT } from "./git.js";
import { GITHUB } from "./github.js";
import { GO } from "./go.js";
import { INSPECTORS } from "./inspectors.js";
import { JAVASCRIPT } from "./javascript.js";
import { LEAN } from "./lean.js";
import { NETWORK } from "./network.js";
import { OTHER_SHELLS } from "./other-shells.js";
import { PYTHON } from "./python.js";
import { RUNNERS } from "./runners.js";
import { RUST } from "./rust.js";
import { SEARCH } from "./search.js";
import { SHELL } from "./shell.js";
import { SYSTEM } from "./system.js";
import { TEXT } from "./text.js";
import { UTILITIES } from "./utilities.js";

export const ENTRIES: Entry[] = [
  BUILDS,
  CONTAINERS,
  DATABASES,
  EDITORS,
  FILES,
  GIT,
  GITHUB,
  GO,
  INSPECTORS,
  JAVASCRIPT,
  LEAN,
  NETWORK,
  OTHER_SHELLS,
  PYTHON,
  RUNNERS,
  RUST,
  SEARCH,
  SHELL,
  SYSTEM,
  TEXT,
  UTILITIES,
].flat();

export const RULES: ReadonlyMap<string, Rule> = new Map(
  ENTRIES.flatMap(({ names, rule }) => list(names).map((name) => [name, rule] as const)),
);
