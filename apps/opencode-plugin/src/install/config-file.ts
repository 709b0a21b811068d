import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import {
  access,
  chmod,
  chown,
  constants,
  lstat,
  mkdir,
  readFile,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { dirname } from "node:path";
import { errnoOf, IdumbError, messageOf } from "@idumb/core";
import { MalformedConfig } from "./config-tree.js";
import { type Listed, listPlugins } from "./plugin-list.js";

export type ConfigFile = {
  /** Where OpenCode finds it. Relative specs start from this folder, even when the file is a link. */
  path: string;
  /** Where the bytes are. Undefined for a file yet to be created. */
  realPath?: string;
  text: string;
  listed: Listed[];
};

/** Those of the files that exist. A file linked under two names is listed once. */
export async function readConfigs(paths: readonly string[]): Promise<ConfigFile[]> {
  const configs: ConfigFile[] = [];
  for (const path of paths) {
    const config = await readConfig(path);
    if (config && !configs.some(({ realPath }) => realPath === config.realPath)) configs.push(config);
  }
  return configs;
}

/** A config that does not exist yet. */
export function newConfig(path: string): ConfigFile {
  return { path, text: "", listed: [] };
}

/** Writes every file or, when one cannot be prepared or `beforehand` fails, none. Links, modes and owners stay. */
export async function writeConfigs(configs: readonly ConfigFile[], beforehand?: () => Promise<void>): Promise<void> {
  const drafts = configs.map((config) => {
    const target = config.realPath ?? config.path;
    return { config, target, draft: `${target}.${randomUUID()}.tmp` };
  });
  try {
    for (const { config, draft } of drafts) await writeDraft(config, draft).catch(cannotWrite(config));
    await beforehand?.();
    for (const { config, draft, target } of drafts) await rename(draft, target).catch(cannotWrite(config));
  } finally {
    await Promise.allSettled(drafts.map(({ draft }) => rm(draft, { force: true })));
  }
}

export function deleteConfig(config: ConfigFile): Promise<void> {
  return rm(config.path).catch(cannotWrite(config));
}

async function readConfig(path: string): Promise<ConfigFile | undefined> {
  try {
    const bytes = await readFile(path);
    if (!isUtf8(bytes) || bytes.includes(0)) throw new Error("it is not UTF-8 text");
    const text = bytes.toString("utf8");
    return { path, realPath: await realpath(path), text, listed: listPlugins(text) };
  } catch (cause) {
    const isMissing = errnoOf(cause) === "ENOENT" || errnoOf(cause) === "ENOTDIR";
    if (isMissing && !(await lstat(path).catch(() => undefined))) return undefined;
    const problem =
      cause instanceof MalformedConfig
        ? `${path}, line ${cause.line}: ${cause.message}`
        : `Cannot read ${path}: ${isMissing ? "it links to a missing file" : reasonOf(cause)}`;
    throw new IdumbError("storage", `${problem}. Nothing was changed. Fix it and try again.`, { cause });
  }
}

async function writeDraft({ realPath, text }: ConfigFile, draft: string): Promise<void> {
  if (realPath === undefined) {
    await mkdir(dirname(draft), { recursive: true });
    return writeFile(draft, text, { flush: true });
  }
  const { mode, uid, gid } = await stat(realPath);
  // A rename would replace a read-only file without complaint.
  if ((mode & 0o222) === 0) throw new Error("it is read-only");
  await access(realPath, constants.W_OK);
  // Private until it has the original's mode: configs hold API keys.
  await writeFile(draft, text, { flush: true, mode: 0o600 });
  // Only root may give a file away.
  await chown(draft, uid, gid).catch(() => undefined);
  await chmod(draft, mode);
}

function cannotWrite({ path }: ConfigFile): (cause: unknown) => never {
  return (cause) => {
    const message = `Cannot write ${path}: ${reasonOf(cause)}. It was not changed. Fix that and try again.`;
    throw new IdumbError("storage", message, { cause });
  };
}

/** Node words a failure as "EACCES: permission denied, open '<path>'". */
function reasonOf(error: unknown): string {
  if (errnoOf(error) === "EISDIR") return "it is a folder";
  return /^E[A-Z]+: ([^,]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);
}
