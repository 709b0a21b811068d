import { existsSync, realpathSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { type Files, holds } from "./bundle-copy.js";

/** One line on how to get an `idumb` command of this build, unless the PATH has one. */
export function commandHint(copyFolder: string, bundle: Files): string[] {
  // npx and package scripts add their own folders to the PATH, for one command only.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !/node_modules[\\/]\.bin$/.test(folder));
  const command = folders.map((folder) => join(folder, "idumb")).find((path) => existsSync(path));

  if (command) {
    const packageFolder = dirname(dirname(realpathSync(command)));
    const builtFiles = new Map([...bundle].filter(([name]) => name.startsWith("dist/")));
    if (holds(packageFolder, builtFiles)) return [];
  }

  // Without --install-links, npm would link to the copy, which `uninstall` deletes.
  const install = `npm install -g --install-links ${quoted(copyFolder)}`;
  return [
    command ? `To bring your idumb command to this build, run: ${install}` : `For an idumb command, run: ${install}`,
  ];
}

function quoted(path: string): string {
  if (process.platform === "win32") return `"${path}"`;
  return /^[\w./@-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}
