import { readFile, rm, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { defineConfig } from "tsup";
import { fdirWithoutLookup, tablesWithoutExamples, zodInEnglishOnly } from "../../config/bundle-plugins.js";
import { library } from "../../config/tsup.js";

/** The schema is built as an entry and then run, so that it comes from today's source with no other package built. */
async function writeSettingsSchema(outDir: string): Promise<void> {
  const entry = resolve(outDir, "settings-schema.js");
  const { default: schema } = await import(pathToFileURL(entry).href);
  await writeFile(resolve(outDir, "config.schema.json"), `${JSON.stringify(schema, null, 2)}\n`);
  await rm(entry);
}

/** The entry must load when any other file is missing. esbuild makes it import a chunk of helpers that it never uses. */
async function dropUnusedImports(outDir: string): Promise<void> {
  const entry = resolve(outDir, "index.js");
  const code = await readFile(entry, "utf8");

  await writeFile(entry, code.replaceAll(/import"\.\/chunk-\w+\.js";/g, ""));
}

export default defineConfig(({ outDir = "dist" }) => ({
  ...library,
  entry: ["src/index.ts", "src/tui.ts", "src/cli.ts", "src/settings-schema.ts"],
  async onSuccess() {
    await writeSettingsSchema(outDir);
    await dropUnusedImports(outDir);
  },
  publicDir: "assets",
  noExternal: [/./],
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
  // The host parses the bundle at every start, and it must stay under 2 MB.
  minify: true,
  esbuildPlugins: [fdirWithoutLookup, zodInEnglishOnly, tablesWithoutExamples],
  esbuildOptions(options) {
    options.conditions = ["idumb-source"];
    // jsonc-parser's `main` is a UMD file whose inner requires cannot be bundled.
    options.mainFields = ["module", "main"];
  },
}));
