import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { TestProject } from "vitest/node";
import { tempFolder } from "../src/harness/processes.js";
import { run } from "./run.js";

declare module "vitest" {
  interface ProvidedContext {
    /** A committed and built copy of the working tree. Tests leave it unchanged. */
    repository: string;
    tarballs: string;
  }
}

const CHECKOUT = fileURLToPath(new URL("../../..", import.meta.url));
const IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];

/** Works on a copy, so that uncommitted changes are tested and the checkout is left as it was. */
export async function setup(project: TestProject): Promise<void> {
  const repository = tempFolder();
  const tarballs = tempFolder();
  const listed = await run(CHECKOUT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const file of listed.split("\0")) {
    if (file && existsSync(join(CHECKOUT, file))) cpSync(join(CHECKOUT, file), join(repository, file));
  }
  await run(repository, "git", "init", "--quiet", "--template=", "--initial-branch=main");
  await run(repository, "git", "add", ".");
  await run(repository, "git", ...IDENTITY, "commit", "--quiet", "--no-gpg-sign", "--message", "Copy the working tree");
  await run(repository, "pnpm", "install", "--frozen-lockfile");
  await run(repository, "pnpm", "build");
  await run(
    repository,
    "pnpm",
    "--filter",
    "@idumb/*",
    "--filter",
    "!@idumb/e2e",
    "pack",
    "--pack-destination",
    tarballs,
  );
  project.provide("repository", repository);
  project.provide("tarballs", tarballs);
}
