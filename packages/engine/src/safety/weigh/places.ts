// Where a path lies: in the project, in a temporary folder, or elsewhere.

import { realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isWithin } from "@idumb/core";
import type { Place } from "@idumb/enforcement";
import { HOME_CACHES } from "./names.js";

const SYSTEM_TEMPORARY = process.platform === "win32" ? [] : ["/tmp", "/var/tmp", "/dev/shm"];

/** `above` is a folder that holds the project. `cache` is a tool's cache in the home folder. */
export type Region = "project" | "above" | "temporary" | "cache" | "outside";

/** Gives a function that places an absolute path, whose parents are no links. */
export function regionsOf({ root, home: givenHome }: Place): (path: string) => Region {
  const home = realOrSame(givenHome);
  const caches = HOME_CACHES.map((cache) => join(home, cache));

  // The innermost folder decides: a project in /tmp is not temporary, and a TMPDIR in the home folder is.
  const temporary = [tmpdir(), ...SYSTEM_TEMPORARY].map(realOrSame);
  const isTemporary = (path: string): boolean =>
    !isWithin(path, home) &&
    temporary.some((folder) => {
      const isInKeptFolder = [root, home].some((kept) => isWithin(folder, kept) && isWithin(kept, path));
      return folder !== path && isWithin(folder, path) && !isInKeptFolder;
    });

  return (path) => {
    if (isWithin(path, root)) return isWithin(root, path) ? "project" : "above";
    if (isTemporary(path)) return "temporary";
    if (caches.some((cache) => isWithin(cache, path) && !isWithin(cache, root))) return "cache";

    return isWithin(root, path) ? "project" : "outside";
  };
}

function realOrSame(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
