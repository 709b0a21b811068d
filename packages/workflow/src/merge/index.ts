import { posix } from "node:path";
import { SPECS } from "../board/files.js";
import { INDEX } from "../board/task-index.js";
import { ERRORS_PATH } from "../errors/registry/types.js";
import { parseTodo } from "../todo/index.js";
import { mergeErrors } from "./errors.js";
import { formatLike, mergeObjects, parseObject } from "./json.js";
import { Disagreement, mapSides, type Sides } from "./keyed.js";
import { mergeTodo } from "./todo.js";

/** The files that iDumb writes and a team commits, relative to the root. */
export const SHARED_FILES: readonly string[] = [
  "TODO.md",
  `${SPECS}/TODO.md`,
  INDEX,
  ERRORS_PATH,
  ".idumb/brain/anchors.json",
  ".idumb/brain/config.json",
];

/**
 * Merges two branches' versions of a shared file by its records, not its lines. An empty `base` removes nothing.
 * Undefined when the sides disagree about one thing, or the file is not iDumb's.
 */
export function mergeSharedFile(path: string, texts: Sides<string>): string | undefined {
  try {
    if (path === ERRORS_PATH) return mergeErrors(texts);
    if (path.endsWith(".json")) return formatLike(texts.ours, mergeObjects(mapSides(texts, parseObject)));

    const hasTasks = Object.values(texts).some((text) => parseTodo(text, posix.dirname(path)).length > 0);
    return hasTasks ? mergeTodo(texts) : undefined;
  } catch (error) {
    if (error instanceof Disagreement) return undefined;
    throw error;
  }
}
