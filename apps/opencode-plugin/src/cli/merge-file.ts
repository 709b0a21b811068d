import { isUtf8 } from "node:buffer";
import { readFileSync, writeFileSync } from "node:fs";
import { mergeSharedFile } from "@idumb/engine";

export const MERGE_COMMAND = "merge-file";

/**
 * git's merge driver for the shared files. git passes three temporary files and the real path, and expects the result
 * in ours. On any exit but 0 the files are untouched, and git's own merge takes over.
 */
export function mergeFile([baseFile = "", ourFile = "", theirFile = "", path = ""]: string[]): number {
  const contents = [baseFile, ourFile, theirFile].map((file) => readFileSync(file));
  if (!contents.every((bytes) => isUtf8(bytes))) return 1;

  const [base = "", ours = "", theirs = ""] = contents.map(String);
  const merged = mergeSharedFile(path, { base, ours, theirs });
  if (merged === undefined) return 1;

  writeFileSync(ourFile, merged);
  return 0;
}
