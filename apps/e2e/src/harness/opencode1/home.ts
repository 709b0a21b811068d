import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../files.js";
import { CONFIG_SCHEMA, CONTEXT_TOKENS, MODEL, OUTPUT_TOKENS, PATCH_MODEL, PRICES, PROVIDER } from "../home.js";

/** OpenCode 1 installs a package into each config folder at start-up, unless the folder looks installed. */
export function markInstalled(folder: string): void {
  const dependencies = { "@opencode-ai/plugin": "*" };
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  writeFiles(folder, { "package.json": { dependencies }, "package-lock.json": { packages: { "": { dependencies } } } });
}

export function prepareHome(home: string, deadEnd: string): NodeJS.ProcessEnv {
  const cost = { input: PRICES.input, output: PRICES.output, cache_read: PRICES.cached };
  const model = { tool_call: true, cost, limit: { context: CONTEXT_TOKENS, output: OUTPUT_TOKENS } };
  writeFiles(home, {
    ".config/opencode/opencode.json": {
      ...CONFIG_SCHEMA,
      autoupdate: false,
      share: "disabled",
      snapshot: false,
      lsp: false,
      formatter: false,
      model: `${PROVIDER}/${MODEL}`,
      small_model: `${PROVIDER}/${MODEL}`,
      enabled_providers: [PROVIDER],
      provider: {
        [PROVIDER]: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: deadEnd, apiKey: "none" },
          models: { [MODEL]: model, [PATCH_MODEL]: model },
        },
      },
    },
  });
  markInstalled(join(home, ".config/opencode"));

  return { OPENCODE_DISABLE_LSP_DOWNLOAD: "1", OPENCODE_DISABLE_DEFAULT_PLUGINS: "1" };
}
