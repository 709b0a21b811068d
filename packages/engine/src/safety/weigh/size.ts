import { statsAt } from "./disk.js";

const MAX_FILE_BYTES = 50 * 1024 * 1024;

/** The files that a copy would leave out. */
export function tooLargeAmong(paths: readonly string[]): string[] {
  return paths.filter((path) => (statsAt(path)?.size ?? 0) > MAX_FILE_BYTES);
}
