// Follows a call that writes only the files that it names. That takes their fingerprints, and no git process.

import { lstatSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { fingerprintOf, type RecordedChange, type ToolUse } from "@idumb/core";
import type { Call } from "@idumb/enforcement";

/** These can fill a folder that is not there yet. */
const COPIES_FOLDERS = /^(cp|mv)$/;

/** The fingerprint of each named file before the call. Paths are relative to the root, or absolute outside it. */
export type NamedFiles = [path: string, fingerprint: string][];

export function pathsNamedBy({ acts }: Call): string[] {
  return [...new Set(acts.flatMap(({ writes }) => writes.map(({ real }) => real)))];
}

/** Whether the call may change the files inside a folder that it names. */
export function reachesIntoFolders({ acts }: Call, root: string): boolean {
  return acts.some(({ words: [program = ""], writes }) => {
    if (program === "mkdir") return false;

    return COPIES_FOLDERS.test(program) || writes.some(({ real }) => isFolder(resolve(root, real)));
  });
}

export async function fingerprintsOf(root: string, paths: readonly string[]): Promise<NamedFiles> {
  const files: NamedFiles = [];

  for (const path of paths) files.push([path, await fingerprintOf(isAbsolute(path) ? "" : root, path)]);
  return files;
}

export async function changesOfNamed(root: string, earlier: NamedFiles, use: ToolUse): Promise<RecordedChange[]> {
  const paths = earlier.map(([path]) => path);
  const current = new Map(await fingerprintsOf(root, paths));
  const isWhole = use.kind === "write" && use.changes.every(({ content }) => content !== undefined);

  return earlier.flatMap(([path, before]) => {
    const after = current.get(path) ?? before;
    return after === before ? [] : { path, before, after, isCertain: true, ...(isWhole && { isWhole }) };
  });
}

export function isFolder(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
