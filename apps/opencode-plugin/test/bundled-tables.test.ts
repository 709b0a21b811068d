import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "tsup";
import { afterAll, beforeAll, expect, test } from "vitest";
import { tablesWithoutExamples } from "../../../config/bundle-plugins.js";

const SOURCE = resolve(import.meta.dirname, "../../../packages/enforcement/src");
const outDir = mkdtempSync(join(tmpdir(), "idumb-tables-"));

const TABLES = [
  { folder: "shell", name: "ENTRIES", keys: ["reads", "writes", "checks", "unknown"] },
  { folder: "safety/tools", name: "TOOLS", keys: ["stops", "passes"] },
  { folder: "safety/git", name: "ENTRIES", keys: ["loses", "harmless"] },
];

const sourceOf = (folder) => join(SOURCE, folder, "table/index.ts");
const load = (path) => import(pathToFileURL(path).href);
const without = (keys, rows) =>
  JSON.stringify(rows.map((row) => Object.entries(row).filter(([key]) => !keys.includes(key))));

beforeAll(async () => {
  await build({
    config: false,
    silent: true,
    entry: Object.fromEntries(TABLES.map(({ folder }) => [folder, sourceOf(folder)])),
    outDir,
    format: "esm",
    target: "node20",
    outExtension: () => ({ js: ".mjs" }),
    noExternal: [/./],
    banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
    esbuildPlugins: [tablesWithoutExamples],
    esbuildOptions(options) {
      options.conditions = ["idumb-source"];
      options.mainFields = ["module", "main"];
    },
  });
}, 60_000);

afterAll(() => rmSync(outDir, { recursive: true, force: true }));

test.each(TABLES)("the bundled table of $folder loses examples and nothing else", async ({ folder, name, keys }) => {
  const written = (await load(sourceOf(folder)))[name];
  const bundled = (await load(join(outDir, `${folder}.mjs`)))[name];

  expect(without(keys, bundled)).toBe(without(keys, written));
  expect(JSON.stringify(bundled).length).toBeLessThan(JSON.stringify(written).length);
});
