import { realpath, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { errnoOf, findRoot, IdumbError, messageOf } from "@idumb/core";
import { type ConfigFile, newConfig, readConfigs, writeConfigs } from "./config-file.js";
import { addPlugin, removePlugin, repointPlugin } from "./plugin-list.js";
import { type Identity, identify, pathInProject, relativeSpec } from "./specs.js";

export type InitResult = {
  text: string;
  /** `config` is the file's absolute path, and `plugin` the entry as it stands there. */
  data: { config: string; plugin: string; changed: boolean };
};

type Entry = { config: ConfigFile; index: number; spec: string; identity: Identity };

/**
 * Leaves exactly one entry for iDumb in the project's OpenCode configs. Throws IdumbError.
 * `dir` is an absolute folder in the project; `packageFolder` is that of the installed bundle.
 */
export async function init(options: { dir: string; packageFolder: string }): Promise<InitResult> {
  const dir = await realFolder(options.dir);
  const packageFolder = await realFolder(options.packageFolder);
  const root = await findRoot(dir);
  const configs = await readConfigs(root);
  const entries = configs.flatMap((config) =>
    config.specs.map(
      (spec, index): Entry => ({ config, index, spec, identity: identify(spec, dirname(config.path), packageFolder) }),
    ),
  );
  const ours = entries.filter(({ identity }) => identity === "this" || identity === "elsewhere");
  const kept = ours.find(({ identity }) => identity === "this") ?? ours[0];
  const surplus = ours.filter((entry) => entry !== kept);
  const home = kept?.config ?? entries[0]?.config ?? configs[0] ?? newConfig(root);

  const shared = pathInProject(packageFolder, root, dir);
  const local = kept?.identity === "this" ? kept.spec : packageFolder;
  const plugin = shared === undefined ? local : relativeSpec(dirname(home.path), shared);

  const texts = new Map<ConfigFile, string>();
  if (!kept) texts.set(home, addPlugin(home.text, plugin));
  else if (kept.spec !== plugin) texts.set(home, repointPlugin(home.text, kept.index, plugin));
  // From the end, so that the indexes still to come hold.
  for (const { config, index } of surplus.toReversed()) {
    texts.set(config, removePlugin(texts.get(config) ?? config.text, index));
  }
  await writeConfigs([...texts].map(([config, text]) => ({ ...config, text })));

  const lines = [
    headline(home, kept, plugin),
    ...surplus.map(({ spec, config }) => `Removed another entry for iDumb from ${config.path}: ${spec}`),
    ...entries
      .filter(({ identity }) => identity === "missing")
      .map(
        ({ spec, config }) => `${config.path} also lists ${spec}, which does not exist. If it was iDumb, remove it.`,
      ),
    ...(shared === undefined
      ? ["That path is particular to this machine: run idumb init again on another one, or if you move iDumb."]
      : []),
    "",
    "Next, start opencode in this project (restart it if it is running) and pin a rule:",
    "  /idumb:anchor Never push to main",
  ];
  return { text: lines.join("\n"), data: { config: home.path, plugin, changed: texts.size > 0 } };
}

function headline(home: ConfigFile, kept: Entry | undefined, plugin: string): string {
  if (kept?.spec === plugin) return `iDumb is already in ${home.path}: ${plugin}`;
  if (kept) return `Updated iDumb in ${home.path}: ${plugin} (was ${kept.spec})`;
  return home.realPath ? `Added iDumb to ${home.path}: ${plugin}` : `Created ${home.path} with iDumb: ${plugin}`;
}

async function realFolder(path: string): Promise<string> {
  const stats = await stat(path).catch((cause: unknown): never => {
    if (errnoOf(cause) === "ENOENT" || errnoOf(cause) === "ENOTDIR") {
      throw new IdumbError("usage", `The folder ${path} does not exist. Check the path, or create it first.`);
    }
    throw new IdumbError("storage", `Cannot open ${path}: ${messageOf(cause)}`, { cause });
  });
  if (!stats.isDirectory()) throw new IdumbError("usage", `${path} is a file. Name the project's folder.`);
  return realpath(path);
}
