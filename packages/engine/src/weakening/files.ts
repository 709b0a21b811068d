import { randomUUID } from "node:crypto";
import { fingerprintOf, runGit } from "@idumb/core";
import { type Outline, outlineOf } from "@idumb/enforcement";
import { textOnDisk } from "../rules/added-content.js";
import type { KeptFile } from "./kept-file.js";

/** The fingerprint of a path at which there is no file. */
export const ABSENT = "absent";

const MAX_COMMITTED_CHARS = 32_000_000;

export async function readFileNow(root: string, path: string): Promise<KeptFile> {
  const fingerprint = await fingerprintOf(root, path);

  return { path, fingerprint, text: fingerprint === ABSENT ? undefined : await textOnDisk(root, path) };
}

/** Undefined if there is no file, and null if nothing can be said of it. */
export function outlineOfKept({ path, fingerprint, text }: KeptFile): Outline | null | undefined {
  if (fingerprint === ABSENT) return undefined;

  return (text === undefined ? undefined : outlineOf(path, text)) ?? null;
}

/** The text of each of these blobs that git has, from one process. */
export async function readBlobs(root: string, ids: readonly string[]): Promise<Map<string, string>> {
  const wanted = ids.filter((id) => /^[0-9a-f]{40,64}$/.test(id));
  if (wanted.length === 0) return new Map();

  const separator = randomUUID();
  const options = { cwd: root, input: `${wanted.join("\n")}\n`, timeoutMs: 10_000, maxChars: MAX_COMMITTED_CHARS };
  const { code, stdout } = await runGit(["cat-file", `--batch=${separator}%(objectname)`], options);
  if (code !== 0) return new Map();

  const entries = stdout.replace(/^[0-9a-f]{40,64} missing\n/gm, "").split(separator);
  const blobs = entries.slice(1).map((entry): [string, string] => {
    const headerEnd = entry.indexOf("\n");
    return [entry.slice(0, headerEnd), entry.slice(headerEnd + 1)];
  });

  // git's answer is read as UTF-8, which garbles UTF-16.
  return new Map(blobs.filter(([, text]) => !text.includes("\0")));
}
