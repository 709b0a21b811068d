import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { removeFolder, tempFolder } from "../src/harness/processes.js";
import { BUNDLE, manifestsIn, PUBLISHED } from "./repository.js";
import { run } from "./run.js";

const clone = tempFolder();

beforeAll(async () => {
  await run(clone, "git", "clone", "--quiet", inject("repository"), ".");
  await run(clone, "pnpm", "install", "--frozen-lockfile");
});

afterAll(() => removeFolder(clone));

async function bundleHash() {
  const { tasks } = JSON.parse(await run(clone, "node_modules/.bin/turbo", "run", "build", "--dry=json"));
  return tasks.find((task) => task.package === BUNDLE).hash;
}

test.each([
  { file: "packages/core/src/index.ts", rebuilds: true },
  { file: "packages/styles/src/built-in/terse.md", rebuilds: true },
  { file: "apps/opencode-plugin/assets/skills/output-style-enforcement/SKILL.md", rebuilds: true },
  { file: "config/tsup.ts", rebuilds: true },
  { file: "scripts/write-notices.mjs", rebuilds: true },
  { file: "docs/anchors.md", rebuilds: false },
])("a change to $file rebuilds the bundle: $rebuilds", async ({ file, rebuilds }) => {
  const before = await bundleHash();
  writeFileSync(join(clone, file), `${readFileSync(join(clone, file), "utf8")}\n`);
  expect((await bundleHash()) !== before).toBe(rebuilds);
});

test("changeset version and a dry-run publish cover the public packages only", async () => {
  // Right after a release, no changeset is pending.
  const bumps = PUBLISHED.map(({ name }) => `"${name}": patch\n`).join("");
  writeFileSync(join(clone, ".changeset/rehearsal.md"), `---\n${bumps}---\n\nRehearse a release.\n`);
  await run(clone, "pnpm", "changeset", "version");
  await run(clone, "git", "diff", "--exit-code", "package.json", "apps/e2e", "pnpm-lock.yaml");
  await run(clone, "pnpm", "install", "--frozen-lockfile");

  // --force skips asking the registry which versions it has.
  const output = await run(clone, "pnpm", "--recursive", "publish", "--dry-run", "--no-git-checks", "--force");
  expect(output).not.toContain("@idumb/e2e");
  const versions = new Map(manifestsIn(clone).map(({ name, version }) => [name, version]));
  for (const { name, version, folder } of PUBLISHED) {
    const next = versions.get(name);
    expect(next).not.toBe(version);
    if (version === "0.0.0") expect(next).toBe("0.1.0");
    expect(readFileSync(join(clone, folder, "CHANGELOG.md"), "utf8")).toContain(`## ${next}`);
    expect(output).toContain(`${name}@${next}`);
  }
});
