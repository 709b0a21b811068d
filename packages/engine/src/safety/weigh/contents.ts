import { dirname, relative, sep } from "node:path";
import { isWithin, repositoryAround } from "@idumb/core";
import { type Item, survey } from "./survey.js";

/** A path as git and the user see it: with `/`, and relative to `base`. */
export function nameIn(base: string, path: string): string {
  return relative(base, path).replaceAll(sep, "/");
}

/** All that goes with some absolute paths. Each is judged by the repository that it lies in. */
export async function contentsOf(paths: readonly string[], root: string): Promise<Item[]> {
  const namesByBase = new Map<string, string[]>();
  const baseByFolder = new Map<string, string>();

  for (const path of paths) {
    const folder = path === root ? root : dirname(path);
    const base = baseByFolder.get(folder) ?? baseOf(folder, root);
    baseByFolder.set(folder, base);

    const names = namesByBase.get(base) ?? [];
    names.push(nameIn(base, path));
    namesByBase.set(base, names);
  }

  const items: Item[][] = [];
  for (const [base, names] of namesByBase) items.push(await survey(base, names));
  return items.flat();
}

function baseOf(folder: string, root: string): string {
  return repositoryAround(folder) ?? (isWithin(root, folder) ? root : folder);
}
