import { basename } from "node:path";
import type { Place } from "@idumb/enforcement";
import { contentsOf, nameIn } from "./contents.js";
import { statsAt } from "./disk.js";
import { OUTPUT_FILE, OUTPUT_FOLDER, TOOL_FILE, TOOL_FOLDER } from "./names.js";
import { regionsOf } from "./places.js";

/** Whether these absolute paths hold only build output and temporary files. A missing one counts by its name. */
export async function areDisposable(paths: readonly string[], place: Place): Promise<boolean> {
  const { root } = place;
  const regionOf = regionsOf(place);

  const kept = paths.filter((path) => regionOf(path) !== "temporary");
  const isOrdinary = (path: string): boolean =>
    regionOf(path) === "project" && path !== root && !nameIn(root, path).split("/").includes(".git");
  if (!kept.every(isOrdinary)) return false;

  const missing = kept.filter((path) => !statsAt(path));
  if (!missing.every((path) => isNamedAsOutput(nameIn(root, path)))) return false;

  const items = await contentsOf(kept, root);
  return items.every(({ worth }) => worth === "output");
}

function isNamedAsOutput(name: string): boolean {
  const isInOutput = name.split("/").some((part) => TOOL_FOLDER.test(part) || OUTPUT_FOLDER.test(part));

  return isInOutput || TOOL_FILE.test(basename(name)) || OUTPUT_FILE.test(basename(name));
}
