import { readdirSync, type Stats, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeText, errnoOf, IdumbError, messageOf } from "@idumb/core";
import type { Read } from "./types.js";

export const SPECS = ".opencode/specs";
export const MAX_BYTES: number = 20 * 1024 * 1024;

function orAbsent<T>(path: string, look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (["ENOENT", "ENOTDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"].includes(errnoOf(error) ?? "")) return undefined;
    throw new IdumbError("storage", `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
  }
}

export function statOf(path: string): Stats | undefined {
  return orAbsent(path, () => statSync(path, { throwIfNoEntry: false }));
}

export function namesIn(folder: string): string[] {
  return orAbsent(folder, () => readdirSync(folder).sort()) ?? [];
}

/** Reads outside a transaction, for text that is never written back. */
export function readerOf(root: string): Read {
  return async (path, maxBytes = MAX_BYTES) => {
    const stats = statOf(join(root, path));
    if (!stats) return undefined;
    if (!stats.isFile()) throw new IdumbError("storage", `${path} is not a file. Move it away.`);
    if (stats.size > maxBytes) {
      throw new IdumbError("storage", `${path} is too large: the limit is ${maxBytes / 1024 ** 2} MB. Shorten it.`);
    }
    return readFile(join(root, path)).then(decodeText, (error: unknown) => {
      if (errnoOf(error) === "ENOENT") return undefined;
      throw new IdumbError("storage", `Cannot read ${path}: ${messageOf(error)}`, { cause: error });
    });
  };
}
