import { type Dirent, lstatSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import type { AnchoredRule, TrackedCall } from "@idumb/core";
import type { Place } from "@idumb/enforcement";
import { isToolMade } from "../safety/precaution-files.js";
import { protects } from "./breaches.js";

const MAX_ENTRIES = 5000;

/** Finds the protected files that git says nothing of. Folders that only tools fill, such as node_modules, are passed over. */
export function protectedFinder(rules: readonly AnchoredRule[], place: Place): TrackedCall["findHidden"] {
  const pathRules = rules.filter(({ denyPaths, askPaths }) => denyPaths?.length || askPaths?.length);
  if (pathRules.length === 0) return undefined;

  return (places) => {
    const files: string[] = [];
    const queue = [...places];
    let entriesLeft = MAX_ENTRIES;

    for (const path of queue) {
      if (isToolMade(`${path}/`) || /(^|\/)\.(git|idumb)$/.test(path)) continue;

      const entries = entriesOf(join(place.root, path));
      if (!entries) files.push(path);
      if (!entries || entriesLeft < 0) continue;

      entriesLeft -= entries.length;
      for (const entry of entries.slice(0, MAX_ENTRIES)) {
        (entry.isDirectory() ? queue : files).push(posix.join(path, entry.name));
      }
    }

    const isProtected = (path: string): boolean => pathRules.some((rule) => protects(rule, path, place));
    return { files: files.filter(isProtected), isComplete: entriesLeft >= 0 };
  };
}

/** Undefined for what is no folder. A link to one is not followed. */
function entriesOf(path: string): Dirent[] | undefined {
  try {
    return lstatSync(path).isDirectory() ? readdirSync(path, { withFileTypes: true }) : undefined;
  } catch {
    return undefined;
  }
}
