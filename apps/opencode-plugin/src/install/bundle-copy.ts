import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join, sep } from "node:path";
import { decodeText, IdumbError, messageOf, Storage } from "@idumb/core";
import type { Place } from "./places.js";

/** A package's files, by their paths inside it with forward slashes. */
export type Files = Map<string, Buffer>;

/** The rest of a manifest serves development only. */
const MANIFEST_KEYS = [
  "name",
  "version",
  "description",
  "license",
  "type",
  "engines",
  "main",
  "exports",
  "bin",
  "files",
];

/** Git must not change the line ends. Only a shared copy has this file. */
const ATTRIBUTES = "* -text linguist-generated\n";

/** `.idumb/.gitignore` ignores all that it does not name. With this line, the copy's own `.gitignore` decides. */
const INCLUDE_COPY = "!/plugin/\n";

/** Where `init` keeps its copy of iDumb. In a project that is under `.idumb/`, where the gate stops an agent's writes. */
export function copyFolderOf({ folder, isGlobal }: Place): string {
  return isGlobal ? join(folder, "idumb-plugin") : join(folder, ".idumb", "plugin");
}

export function isSharedCopy(place: Place): boolean {
  return existsSync(join(copyFolderOf(place), ".gitattributes"));
}

/** What a copy of this package must hold. Throws IdumbError. */
export function readBundle(packageFolder: string): Files {
  try {
    const manifest = JSON.parse(decodeText(readFileSync(join(packageFolder, "package.json"))));
    const trimmed = Object.fromEntries(MANIFEST_KEYS.map((key) => [key, manifest[key]]));
    const files: Files = new Map([["package.json", Buffer.from(`${JSON.stringify(trimmed, null, 2)}\n`)]]);

    for (const name of readdirSync(join(packageFolder, "dist"), { recursive: true, encoding: "utf8" }).sort()) {
      const path = join(packageFolder, "dist", name);
      if (statSync(path).isFile()) files.set(`dist/${name.replaceAll(sep, "/")}`, readFileSync(path));
    }
    return files;
  } catch (cause) {
    const message = `Cannot read iDumb in ${packageFolder}: ${messageOf(cause)}. Build or install it again.`;
    throw new IdumbError("storage", message, { cause });
  }
}

/** Whether the folder has each of the files, byte for byte. */
export function holds(folder: string, files: Files): boolean {
  return [...files].every(([name, content]) => {
    const path = join(folder, name);
    return existsSync(path) && readFileSync(path).equals(content);
  });
}

/** Makes the place's copy hold `bundle`, and says whether it had to change. Throws IdumbError. */
export async function writeCopy(place: Place, bundle: Files, isShared: boolean): Promise<boolean> {
  const folder = copyFolderOf(place);
  const files = new Map([...bundle, ...gitFilesFor(bundle, isShared)]);

  try {
    if (!place.isGlobal) await new Storage(place.folder).prepare();
    if (isShared)
      await editDataIgnores(place, (text) => (text.includes(INCLUDE_COPY) ? text : `${text}\n${INCLUDE_COPY}`));
    if (holds(folder, files)) return false;

    await replaceFolder(folder, files);
    return true;
  } catch (cause) {
    throw new IdumbError("storage", `Cannot write ${folder}: ${messageOf(cause)}. Fix that and try again.`, { cause });
  }
}

/** Says whether there was a copy. `.idumb/` goes too, if it holds nothing else. */
export async function deleteCopy(place: Place): Promise<boolean> {
  const folder = copyFolderOf(place);
  if (!existsSync(folder)) return false;

  await rm(folder, { recursive: true });
  if (place.isGlobal) return true;

  await editDataIgnores(place, (text) => text.replace(`\n${INCLUDE_COPY}`, ""));

  const dataFolder = dirname(folder);
  const remaining = await readdir(dataFolder, { recursive: true });
  if (remaining.every((name) => name === ".gitignore" || name === "tmp")) await rm(dataFolder, { recursive: true });
  return true;
}

/**
 * A folder's own `.gitignore` beats the project's, so patterns such as `dist` cannot drop a file of a shared copy.
 * It names each file, so that what is left of another build stays out.
 */
function gitFilesFor(bundle: Files, isShared: boolean): Files {
  if (!isShared) return new Map([[".gitignore", Buffer.from("*\n")]]);

  const names = [".gitignore", ".gitattributes", ...bundle.keys()];
  const lines = ["# Written by idumb init --shared.", "*", "!*/", ...names.map((name) => `!/${name}`)];
  return new Map([
    [".gitignore", Buffer.from(`${lines.join("\n")}\n`)],
    [".gitattributes", Buffer.from(ATTRIBUTES)],
  ]);
}

/** The old copy stays until the new one is whole. */
async function replaceFolder(folder: string, files: Files): Promise<void> {
  const draft = `${folder}.${process.pid}.tmp`;

  try {
    for (const [name, content] of files) {
      const path = join(draft, name);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, content, { mode: name === "dist/cli.js" ? 0o755 : 0o644 });
    }

    await rm(folder, { recursive: true, force: true });
    await rename(draft, folder);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
}

async function editDataIgnores({ folder }: Place, edit: (text: string) => string): Promise<void> {
  const path = join(folder, ".idumb", ".gitignore");
  if (!existsSync(path)) return;

  const before = await readFile(path, "utf8");
  const after = edit(before);
  if (after !== before) await writeFile(path, after);
}
