import { readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { decodeText, errnoOf } from "@idumb/core";

export function readText(path: string): string | undefined {
  try {
    return statSync(path).isFile() ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

export function isGone(path: string): boolean {
  try {
    statSync(path);
    return false;
  } catch (error) {
    return errnoOf(error) === "ENOENT";
  }
}

export function findUpward(start: string, name: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (!isGone(join(folder, name))) return join(folder, name);
    if (folder === dirname(folder)) return undefined;
  }
}
