import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";

export interface Manifest {
  /** Relative to the repository. */
  folder: string;
  name: string;
  version?: string;
  private?: boolean;
}

export const BUNDLE = "@idumb/opencode-plugin";

export function manifestsIn(root: string): Manifest[] {
  return ["apps", "packages"]
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
    .filter((folder) => existsSync(join(root, folder, "package.json")))
    .map((folder) => ({ folder, ...JSON.parse(readFileSync(join(root, folder, "package.json"), "utf8")) }));
}

export const PUBLISHED = manifestsIn(inject("repository")).filter((manifest) => !manifest.private);

export function tarballOf(name: string): string {
  const { version } = PUBLISHED.find((manifest) => manifest.name === name) ?? {};
  return join(inject("tarballs"), `${name.slice(1).replace("/", "-")}-${version}.tgz`);
}
