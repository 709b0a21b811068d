// What a file that git does not track is worth, going by its name and its folders' names.

import { existsSync } from "node:fs";
import { basename, join, parse } from "node:path";
import { isCompiledProgram } from "./disk.js";
import * as names from "./names.js";

/**
 * `output`: a tool makes it again. `doubtful`: probably so, which is worth a copy and no question.
 * `work`: a person or an agent wrote it. `irreplaceable`: it is kept out of git, and no build makes it again.
 */
export type Worth = "output" | "doubtful" | "work" | "irreplaceable";

export function isToolFolder(path: string): boolean {
  const hasMarker = (): boolean => names.TOOL_FOLDER_MARKERS.some((marker) => existsSync(join(path, marker)));

  return names.TOOL_FOLDER.test(basename(path)) || hasMarker();
}

/** Whether a folder of this name holds output or packages, given that git ignores it. */
export function isOutputIfIgnored(name: string): boolean {
  return [names.OUTPUT_FOLDER, names.IGNORED_OUTPUT_FOLDER, names.PACKAGES_FOLDER].some((kind) => kind.test(name));
}

/** `folders` are the names of those above the file in its repository. */
export function worthOfIgnored(path: string, folders: readonly string[], isInOutput: boolean): Worth {
  const name = basename(path);

  // iDumb's logs and records are no work of the user's, though the personal anchors in `brain` are worth a copy.
  if (folders.includes(".idumb")) return folders.includes("brain") ? "doubtful" : "output";

  if (isInOutput && folders.some((folder) => names.PACKAGES_FOLDER.test(folder))) return "output";
  if (isIrreplaceable(name, folders)) return "irreplaceable";

  const isOutputFile = [names.TOOL_FILE, names.OUTPUT_FILE, names.IGNORED_OUTPUT_FILE].some((kind) => kind.test(name));
  if (isInOutput || isOutputFile || hasSourceBeside(path) || isCompiledProgram(path)) return "output";

  const isPersonal = names.PERSONAL_FILE.test(name) || folders.some((folder) => names.PERSONAL_FOLDER.test(folder));
  return isPersonal ? "irreplaceable" : "doubtful";
}

/** For a file that git neither tracks nor ignores. */
export function worthOfUntracked(path: string, isInOutput: boolean): Worth {
  const name = basename(path);
  if (names.TOOL_FILE.test(name)) return "output";
  if (isIrreplaceable(name, [])) return "work";

  return isInOutput || names.OUTPUT_FILE.test(name) || isCompiledProgram(path) ? "doubtful" : "work";
}

export function isIrreplaceable(name: string, folders: readonly string[]): boolean {
  const isExample = /[._-](example|sample|template|dist)\b/i.test(name);
  const isTestDatabase = /(^|[._-])test\.(db|sqlite)/i.test(name);
  const isCache = [...folders, name].some((part) => /(^|[._-])caches?($|[._-])/i.test(part));
  if (isExample || isTestDatabase || isCache) return false;

  return names.IRREPLACEABLE_FILE.test(name) || folders.some((folder) => names.IRREPLACEABLE_FOLDER.test(folder));
}

function hasSourceBeside(path: string): boolean {
  const { dir, name, ext } = parse(path);

  return (names.BUILT_FROM.get(ext) ?? []).some((source) => existsSync(join(dir, name + source)));
}
