// What a file that git does not track is worth, going by its name and its folders' names.

import { existsSync } from "node:fs";
import { join } from "node:path";
import * as names from "./names.js";

/**
 * `output`: a tool makes it again. `doubtful`: probably so, which is worth a copy and no question.
 * `work`: a person or an agent wrote it. `irreplaceable`: it is kept out of git, and no build makes it again.
 */
export type Worth = "output" | "doubtful" | "work" | "irreplaceable";

export function isToolFolder(path: string, name: string): boolean {
  return names.TOOL_FOLDER.test(name) || names.TOOL_FOLDER_MARKERS.some((marker) => existsSync(join(path, marker)));
}

/** Whether a folder of this name holds output, given that git ignores it. */
export function isIgnoredOutputFolder(name: string): boolean {
  return names.OUTPUT_FOLDER.test(name) || names.IGNORED_OUTPUT_FOLDER.test(name);
}

/** `folders` are those above the file that hold no tracked file, or all of them if it is ignored. */
export function worthOf(name: string, folders: readonly string[], isIgnored: boolean): Worth {
  if (names.TOOL_FILE.test(name)) return "output";

  return isIgnored ? worthOfIgnored(name, folders) : worthOfUntracked(name, folders);
}

function worthOfIgnored(name: string, folders: readonly string[]): Worth {
  if (folders.some((folder) => names.PACKAGES_FOLDER.test(folder))) return "output";
  if (isIrreplaceable(name, folders)) return "irreplaceable";

  const isOutputFile = names.OUTPUT_FILE.test(name) || names.IGNORED_OUTPUT_FILE.test(name);
  if (isOutputFile || folders.some((folder) => names.OUTPUT_FOLDER.test(folder))) return "output";

  if (folders.some((folder) => names.PERSONAL_FOLDER.test(folder))) return "irreplaceable";
  return names.PERSONAL_FILE.test(name) ? "irreplaceable" : "doubtful";
}

function worthOfUntracked(name: string, folders: readonly string[]): Worth {
  if (isIrreplaceable(name, folders)) return "work";

  const isOutput = names.OUTPUT_FILE.test(name) || folders.some((folder) => names.OUTPUT_FOLDER.test(folder));
  return isOutput ? "doubtful" : "work";
}

export function isIrreplaceable(name: string, folders: readonly string[]): boolean {
  const isExample = /[._-](example|sample|template|dist)\b/i.test(name);
  const isCache = [...folders, name].some((part) => /(^|[._-])caches?($|[._-])/i.test(part));

  return names.IRREPLACEABLE_FILE.test(name) && !isExample && !isCache;
}
