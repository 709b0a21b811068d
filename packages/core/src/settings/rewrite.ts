import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { IdumbError } from "../errors.js";
import { failure, ifAbsent } from "../storage/failure.js";
import { readBytes } from "../storage/files.js";
import type { Storage } from "../storage/index.js";
import { decodeText, isUtf16 } from "../text.js";
import { MAX_BYTES } from "./file.js";
import { parseLayer } from "./parse.js";

/** Changes the text of a settings file under a lock, in its own encoding. Gives whether there was a change. */
export async function rewrite(storage: Storage, path: string, change: (text: string) => string): Promise<boolean> {
  // Taking the lock creates folders, which a refusal or an idle change should not.
  if (!(await changedBytes(path, change))) return false;

  return storage.withLock("settings", async () => {
    const bytes = await changedBytes(path, change);
    if (bytes) await storage.write(path, bytes);

    return bytes !== undefined;
  });
}

async function changedBytes(path: string, change: (text: string) => string): Promise<Buffer | undefined> {
  const refusal = (cause: string): IdumbError => new IdumbError("storage", `${path} was left as it is. ${cause}`);

  const size = (await stat(path).catch(() => undefined))?.size ?? 0;
  if (size > MAX_BYTES) throw refusal("It is over 1 MB.");

  const bytes = (await readBytes(path)) ?? Buffer.alloc(0);
  const text = decodeText(bytes);
  if (!encodeLike(bytes, text).equals(bytes)) throw refusal("It is neither UTF-8 nor UTF-16. Save it as UTF-8.");

  const { damage } = parseLayer(text);
  if (damage) throw refusal(`${damage}. Mend that first.`);

  const changed = change(text);
  if (changed === text) return undefined;

  // An atomic write would replace a read-only file.
  await access(path, constants.W_OK)
    .catch(ifAbsent)
    .catch((error: unknown) => Promise.reject(failure("write", path, error)));

  const result = encodeLike(bytes, changed);
  if (result.length > MAX_BYTES) throw refusal("It would be over 1 MB.");
  return result;
}

function encodeLike(original: Buffer, text: string): Buffer {
  if (!isUtf16(original)) return Buffer.from(original.toString("utf8", 0, 3) === "\uFEFF" ? `\uFEFF${text}` : text);

  const units = Buffer.from(`\uFEFF${text}`, "utf16le");
  return original[0] === 0xfe ? units.swap16() : units;
}
