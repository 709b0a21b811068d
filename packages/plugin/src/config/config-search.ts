import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, parse, relative, resolve } from "node:path";

/** Where OpenCode looks for configs, nearest first. */
export type ConfigSearch = {
  /** The folder it was started in, and those above. */
  upward: string[];
  /** Each `.opencode`, then `OPENCODE_CONFIG_DIR`. */
  folders: string[];
};

/** Whether OpenCode takes this environment variable as switched on. */
export function isHostFlagSet(name: string): boolean {
  return /^(1|true)$/i.test(process.env[name] ?? "");
}

export function globalConfigFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
}

/** The search ends at a repository's root. Outside a repository, or with no `root`, it goes to the top of the disk. */
export function configSearch(cwd: string, root?: string): ConfigSearch {
  const { OPENCODE_CONFIG_DIR } = process.env;
  const top = root !== undefined && existsSync(join(root, ".git")) ? root : parse(cwd).root;
  const upward = isHostFlagSet("OPENCODE_DISABLE_PROJECT_CONFIG") ? [] : foldersUp(cwd, top);
  const folders = new Set([...upward, homedir()].map((folder) => join(folder, ".opencode")));
  if (OPENCODE_CONFIG_DIR) folders.add(resolve(cwd, OPENCODE_CONFIG_DIR));
  return { upward, folders: [...folders] };
}

function foldersUp(from: string, top: string): string[] {
  return relative(top, from) === "" || dirname(from) === from ? [from] : [from, ...foldersUp(dirname(from), top)];
}
