// What git will ignore where it cannot be asked: in a repository that the line creates, or under a .gitignore that it writes.

import { readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { decodeText } from "@idumb/core";
import { type Call, matchesWildcard } from "@idumb/enforcement";

const FILE = ".gitignore";
const PRINTS = /^(echo|printf|cat|tee)$/;

export interface LineIgnores {
  /** The words that the line prints, if it writes a .gitignore. Any of them may be a pattern. */
  patterns: string[];
  /** The folders whose .gitignore it overwrites. */
  replacedIn: string[];
}

export function ignoresIn(steps: Call["acts"], command: string, root: string): LineIgnores {
  const files = steps.flatMap(({ writes }) => writes.map(({ real }) => resolve(root, real)));
  const folders = files.filter((path) => basename(path) === FILE).map(dirname);
  if (folders.length === 0) return { patterns: [], replacedIn: [] };

  const printing = steps.filter(({ words: [program = ""] }) => PRINTS.test(program));
  const printed = printing.flatMap(({ words, input = "" }) => [...words.slice(1), input]).join(" ");
  const overwrites = /(?<!>)> ?[^\s>]*\.gitignore/.test(command);

  return { patterns: printed.split(/\\n|\s+/), replacedIn: overwrites ? folders : [] };
}

/** Goes by the file's name alone, which is how secret files are ignored. */
export function ignoresName(patterns: readonly string[], path: string): boolean {
  const name = basename(path);
  const covers = (pattern: string): boolean => matchesWildcard(name, pattern.trim().replace(/^(\*\*)?\//, ""));

  return patterns.some(covers) && !patterns.includes(`!${name}`);
}

export async function patternsOnDisk(folder: string): Promise<string[]> {
  const text = await readFile(join(folder, FILE)).then(decodeText, () => "");

  return text.split(/\r?\n/);
}
