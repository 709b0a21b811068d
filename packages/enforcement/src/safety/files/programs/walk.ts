import { posix } from "node:path";
import { nameMatcher } from "../../../shell/rehearsal/names.js";
import type { Position } from "../../../shell/rehearsal/world.js";
import { shown } from "../../../shell/text.js";
import { inside, type Kind } from "../disk.js";
import { INSTALLED } from "../globs.js";
import type { Scene } from "../scene.js";

export interface Found {
  /** As the searching program would print it. */
  word: string;
  path: string;
  name: string;
  kind: Kind;
  depth: number;
}

/**
 * Visits all that lies under the roots. `visit` says whether to go into a folder.
 * Returns false if a root is not known, or there is too much to look through.
 */
export function walk(roots: string[], at: Position, scene: Scene, visit: (found: Found) => boolean): boolean {
  const descend = (found: Found): void => {
    const goesIn = visit(found) && found.kind === "folder";
    if (!goesIn || (found.depth > 0 && INSTALLED.test(found.name))) return;

    for (const [name, kind] of scene.disk.list(found.path)) {
      descend({ word: inside(found.word, name), path: inside(found.path, name), name, kind, depth: found.depth + 1 });
    }
  };

  for (const word of roots.flatMap((root) => scene.glob(root, at)).filter(Boolean)) {
    const path = scene.path(word, at);
    if (path === undefined) return false;

    const kind = scene.disk.kind(path);
    if (kind) descend({ word, path, name: posix.basename(word), kind, depth: 0 });
  }
  return !scene.disk.isExhausted;
}

interface Search {
  /** Globs, of which a name must match one. None lets every name pass. */
  names: string[];
  /** Globs of the files and folders that are passed over. */
  skipped: string[];
  maxDepth: number;
}

/** What `grep -r`, `rg` or `fd` would look at. Ignore files are not read, so it may be more. */
export function filesUnder(roots: string[], at: Position, scene: Scene, search: Search): Found[] | undefined {
  const [wanted = [], skipped = []] = [search.names, search.skipped].map((globs) =>
    globs.map((glob) => nameMatcher(shown(glob))),
  );
  const files: Found[] = [];

  const isWhole = walk(roots.length > 0 ? roots : ["."], at, scene, (found) => {
    if (found.depth > 0 && skipped.some((matches) => matches(found.name))) return false;

    if (
      wanted.length === 0 ||
      wanted.some((matches) => matches(found.name) || matches(found.word.replace(/^\.\//, "")))
    )
      files.push(found);
    return found.depth < search.maxDepth;
  });
  return isWhole ? files : undefined;
}
