import type { Entry, Rule } from "../rule.js";
import { list } from "../text.js";
import { FILES } from "./files.js";
import { GIT } from "./git.js";
import { SEARCH } from "./search.js";
import { SHELL } from "./shell.js";

export const ENTRIES: Entry[] = [FILES, GIT, SEARCH, SHELL].flat();

export const RULES: ReadonlyMap<string, Rule> = new Map(
  ENTRIES.flatMap(({ names, rule }) => list(names).map((name) => [name, rule] as const)),
);
