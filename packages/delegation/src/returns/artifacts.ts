import { existsSync, lstatSync, realpathSync } from "node:fs";
import { isAbsolute, join, parse, relative, resolve, sep } from "node:path";

interface PlacedArtifact {
  path: string;
  fault?: string;
  isMissing?: boolean;
}

const MAX_PATH = 4096;
const OUTSIDE = "is outside the project";

/** Gives the path relative to `root` with `/`, or what is wrong with it. Never throws. */
export function placeArtifact({ type, path }: { type: string; path: string }, root: string): PlacedArtifact {
  if (path.length > MAX_PATH || path.includes("\0")) return { path, fault: "is not a valid path" };
  const written = path.trim().replaceAll("\\", "/");
  if (/^[a-z]:\//i.test(written) && !isAbsolute(written)) return { path, fault: OUTSIDE };
  const absolute = resolve(root, written);
  try {
    const realInside = within(followLinks(resolve(root)), followLinks(absolute));
    if (realInside === undefined) return { path, fault: OUTSIDE };
    const placed = within(root, absolute) ?? realInside;
    if (type.toLowerCase() === "deleted") {
      return isListed(absolute) ? { path, fault: "is reported as deleted but still exists" } : { path: placed };
    }
    return existsSync(absolute) ? { path: placed } : { path, fault: "does not exist", isMissing: true };
  } catch {
    return { path, fault: "cannot be read" };
  }
}

function within(root: string, path: string): string | undefined {
  const parts = relative(root, path).split(sep);
  return parts[0] === ".." || isAbsolute(parts.join(sep)) ? undefined : parts.join("/") || ".";
}

/** Follows links in the part of the path that exists. */
function followLinks(absolute: string): string {
  let known = parse(absolute).root;
  for (const part of absolute.slice(known.length).split(sep)) {
    if (!existsSync(join(known, part))) break;
    known = join(known, part);
  }
  return join(realpathSync(known), relative(known, absolute));
}

/** Unlike `existsSync`, this sees a dangling link. */
function isListed(path: string): boolean {
  try {
    lstatSync(path);
    return true;
  } catch {
    return false;
  }
}
