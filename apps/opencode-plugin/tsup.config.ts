import { defineConfig } from "tsup";
import { library } from "../../config/tsup.js";

export default defineConfig({
  ...library,
  entry: ["src/index.ts", "src/cli.ts"],
  noExternal: [/./],
  // Bundled CommonJS dependencies call `require` for Node's own modules.
  banner: { js: 'import { createRequire as __cr } from "node:module"; const require = __cr(import.meta.url);' },
  esbuildOptions(options) {
    options.conditions = ["idumb-source"];
    // jsonc-parser's `main` is a UMD file whose inner requires cannot be bundled.
    options.mainFields = ["module", "main"];
  },
});
