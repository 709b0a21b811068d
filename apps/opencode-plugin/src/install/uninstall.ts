import { existsSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { findRoot } from "@idumb/core";
import { HEARTBEAT_PATH } from "@idumb/plugin";
import { copyFolderOf, deleteCopy } from "./bundle-copy.js";
import { Edits } from "./edits.js";
import { Repository } from "./git.js";
import { removeMerging } from "./merge-driver.js";
import { placeOf, projectConfigPaths, readListing, realFolder, SERVER, type Target, TUI } from "./places.js";
import { findTwin, removalOf } from "./registrations.js";

const USER_DATA = [".idumb", "TODO.md", ".opencode/specs"];

type UninstallResult = {
  text: string;
  data: { changed: boolean; edited: string[]; deleted: string[]; kept: string[] };
};

/** Takes iDumb's entries and its copy out of the project, or the user's config folder. Throws IdumbError. */
export async function uninstall(target: Target): Promise<UninstallResult> {
  const packageFolder = await realFolder(target.packageFolder);
  const dir = await realFolder(target.dir);
  const root = findRoot(dir);
  const place = placeOf(target, dir);
  const repository = place.isGlobal ? undefined : await Repository.at(root);

  const edits = new Edits();
  for (const half of [SERVER, TUI]) {
    const { ours } = await readListing(place, half, packageFolder);
    edits.remove(ours, half);
  }
  const { written: edited, deleted } = await edits.apply();
  await repository?.dropUnusedExcludes(projectConfigPaths(place));

  // This fails, as it should, when the folder holds anything else.
  const opencodeFolder = deleted.map((path) => dirname(path)).find((folder) => basename(folder) === ".opencode");
  if (opencodeFolder) await rmdir(opencodeFolder).catch(() => undefined);

  const twin = await findTwin({ root, cwd: dir, packageFolder }, place.isGlobal);
  if (!twin) await rm(join(root, HEARTBEAT_PATH), { force: true }).catch(() => undefined);

  // The copy goes last, since this very program may be running from it.
  const hadCopy = await deleteCopy(place);
  const hadMerging = repository !== undefined && (await removeMerging(root));
  const changed = hadCopy || hadMerging || edited.length + deleted.length > 0;

  const lines = [
    ...edited.map((path) => `Removed iDumb from ${path}`),
    ...deleted.map((path) => `Deleted ${path}, which held nothing but iDumb`),
    ...(hadCopy ? [`Deleted the copy of iDumb in ${copyFolderOf(place)}`] : []),
    ...(hadMerging ? ["Removed iDumb's merge driver from git"] : []),
    changed ? "Restart opencode if it is running." : `iDumb is not registered in ${place.folder}. Nothing was changed.`,
  ];
  if (twin) lines.push(`It is still in ${twin.source}. To remove that, ${removalOf(twin)}.`);

  const kept = USER_DATA.map((name) => join(root, name)).filter((path) => existsSync(path));
  if (place.isGlobal) lines.push(`Your data stays in each project: ${USER_DATA.join(", ")}`);
  else if (kept.length > 0) lines.push("Your data is kept:", ...kept.map((path) => `  ${path}`));

  return { text: lines.join("\n"), data: { changed, edited, deleted, kept } };
}
