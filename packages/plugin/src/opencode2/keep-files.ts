import { lstatSync } from "node:fs";
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { errnoOf } from "@idumb/core";

/** Does some work, and then puts these files back as they were before it. One that did not exist is removed. */
export async function keepingFiles(paths: readonly string[], work: () => Promise<unknown>): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "idumb-rewind-"));

  // The host lists a submodule among the files.
  const files = paths.filter((path) => !lstatSync(path, { throwIfNoEntry: false })?.isDirectory());
  const copies = files.map((path, at) => ({ path, copy: join(folder, String(at)) }));

  try {
    for (const { path, copy } of copies) await mirror(path, copy);
    await work();
    for (const { path, copy } of copies) await mirror(copy, path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Makes `to` what `from` is: a file with its mode, a link, or nothing. */
async function mirror(from: string, to: string): Promise<void> {
  await rm(to, { force: true });

  await cp(from, to, { verbatimSymlinks: true }).catch((error: unknown) => {
    if (errnoOf(error) !== "ENOENT") throw error;
  });
}
