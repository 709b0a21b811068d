import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { decodeText } from "../text.js";

const MAX_BYTES = 2_000_000;
const MAX_DEPTH = 5;
const NOT_OWN = ["**/node_modules/**", "**/site-packages/**", "**/target/**", "**/vendor/**"];

export function has(folder: string, file: string): boolean {
  return existsSync(join(folder, file));
}

/** A file's text. It is empty for one that is absent, unreadable or over 2 MB. */
export function read(folder: string, file: string): string {
  try {
    const stats = statSync(join(folder, file));
    return stats.isFile() && stats.size <= MAX_BYTES ? decodeText(readFileSync(join(folder, file))) : "";
  } catch {
    return "";
  }
}

/** The project's own files that match, sorted and with forward slashes. */
export function find(folder: string, patterns: readonly string[]): string[] {
  const options = { cwd: folder, ignore: NOT_OWN, deep: MAX_DEPTH, expandDirectories: false };

  return globSync(patterns, options).sort();
}
