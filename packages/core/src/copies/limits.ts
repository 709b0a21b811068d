import type { Stats } from "node:fs";
import { basename } from "node:path";
import { statsOf } from "../changes/paths.js";
import { plural } from "../text.js";
import type { Keep } from "./keep.js";

export const MB = 1024 * 1024;

export interface Limits {
  fileBytes: number;
  totalBytes: number;
  files: number;
}

/** What one copy may hold. */
export const COPY_LIMITS: Limits = { fileBytes: 100 * MB, totalBytes: 500 * MB, files: 10_000 };

/** What all copies of one repository may take together. Past it, the oldest go. */
export const STORE_BYTES = 2048 * MB;

export interface FoundFile {
  path: string;
  stats: Stats;
}

/** Why the files would not all fit in one copy, as a clause. Undefined if they would. It reads no content. */
export function whyTooLarge({ paths }: Keep): string | undefined {
  const { fileBytes, totalBytes, files } = COPY_LIMITS;
  let count = 0;
  let bytes = 0;

  for (const { path, stats } of filesAt(paths)) {
    count++;
    bytes += stats.size;

    if (stats.size > fileBytes) return `${basename(path)} is larger than ${fileBytes / MB} MB`;
    if (count > files) return `there are more than ${plural(files, "file")}`;
    if (bytes > totalBytes) return `the files take more than ${totalBytes / MB} MB`;
  }
  return undefined;
}

/** Takes as many of the files as the limits allow, smallest first. */
export function fit(paths: readonly string[], limits: Limits): { fitting: FoundFile[]; skipped: string[] } {
  const bySize = [...filesAt(paths)].sort((a, b) => a.stats.size - b.stats.size);
  const fitting: FoundFile[] = [];
  let bytes = 0;

  for (const file of bySize) {
    bytes += file.stats.size;
    if (file.stats.size > limits.fileBytes || bytes > limits.totalBytes || fitting.length === limits.files) break;
    fitting.push(file);
  }
  return { fitting, skipped: bySize.slice(fitting.length).map(({ path }) => path) };
}

/** Undefined unless a file or a symbolic link is at this absolute path. */
export function fileStatsOf(path: string): Stats | undefined {
  const stats = statsOf(path, "");

  return stats?.isFile() || stats?.isSymbolicLink() ? stats : undefined;
}

function* filesAt(paths: readonly string[]): Generator<FoundFile> {
  for (const path of paths) {
    const stats = fileStatsOf(path);
    if (stats) yield { path, stats };
  }
}
