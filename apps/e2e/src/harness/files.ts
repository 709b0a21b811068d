import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";

/** Anything but text or bytes is saved as JSON. */
export type Content = string | Uint8Array | object;
export type Files = Record<string, Content>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, isRaw ? content : `${JSON.stringify(content, null, 2)}\n`);
  }
}

/** Whether `path` is `folder` or lies under it. Both are absolute. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder + sep);
}
