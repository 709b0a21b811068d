import { isUtf8 } from "node:buffer";
import { stat } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { IdumbError } from "../errors.js";
import { type Change, Commit } from "./commit.js";
import type { Disk } from "./disk.js";
import { ignore, writing } from "./failure.js";
import { digestOfBytes, digestOfFile, followLinks, readBytes, sameBytes } from "./files.js";
import { withLock } from "./lock.js";

export type Plan<R> = (
  read: (path: string, maxBytes?: number) => Promise<string | undefined>,
) => Promise<{ writes: Record<string, string>; result: R }>;

const LOCK = "project files";
const ATTEMPTS = 5;

export async function recover(disk: Disk): Promise<void> {
  const commit = new Commit(disk);
  if (commit.exists()) await withLock(disk, LOCK, () => writing(disk.folder, () => commit.recover()));
}

export function transact<R>(disk: Disk, plan: Plan<R>): Promise<R> {
  return withLock(disk, LOCK, async () => {
    const commit = new Commit(disk);
    await writing(disk.folder, () => commit.recover());
    const edited = new Set<string>();
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const view = new View(await followLinks(disk.root));
      const { writes, result } = await plan((path, maxBytes) => view.read(path, maxBytes));
      const changes = await view.changes(writes);
      const stillValid = (): boolean => view.edited().length === 0;
      const done =
        changes.length === 0 ? stillValid() : await writing(disk.folder, () => commit.run(changes, stillValid));
      if (done) return result;
      for (const name of view.edited()) edited.add(name);
    }
    throw new IdumbError(
      "storage",
      `${[...edited].join(", ") || "A file"} kept changing during the update, so nothing was written. ` +
        "Try again when the editing has stopped.",
    );
  });
}

/** The files as one run of a plan first saw them. */
class View {
  readonly #root: string;
  readonly #seen = new Map<string, Buffer | undefined>();

  constructor(root: string) {
    this.#root = root;
  }

  async read(name: string, maxBytes: number = Number.POSITIVE_INFINITY): Promise<string | undefined> {
    const path = await this.#locate(name);
    const size = (await stat(path).catch(ignore))?.size ?? 0;
    if (size > maxBytes) {
      throw new IdumbError("storage", `${name} is too large: ${size} bytes, and the limit is ${maxBytes}. Shorten it.`);
    }
    const bytes = await this.#bytes(path);
    if (bytes && !isUtf8(bytes)) {
      throw new IdumbError("storage", `${name} is not valid UTF-8, so it was left as it is. Save it as UTF-8.`);
    }
    return bytes?.toString("utf8");
  }

  async changes(writes: Record<string, string>): Promise<Change[]> {
    const changes = new Map<string, Change>();
    for (const [name, text] of Object.entries(writes)) {
      const path = await this.#locate(name);
      changes.set(path, { path, before: await this.#bytes(path), after: Buffer.from(text) });
    }
    return [...changes.values()].filter(({ before, after }) => !sameBytes(before, after));
  }

  edited(): string[] {
    return [...this.#seen]
      .filter(([path, bytes]) => digestOfFile(path) !== digestOfBytes(bytes))
      .map(([path]) => relative(this.#root, path));
  }

  async #bytes(path: string): Promise<Buffer | undefined> {
    const bytes = this.#seen.has(path) ? undefined : await readBytes(path);
    // Asked again because a parallel read of the same file may have finished first.
    if (!this.#seen.has(path)) this.#seen.set(path, bytes);
    return this.#seen.get(path);
  }

  /** One path for all the names of a file. */
  #locate(name: string): Promise<string> {
    const path = resolve(this.#root, name);
    return writing(path, () => followLinks(path));
  }
}
