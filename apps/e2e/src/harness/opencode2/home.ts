import { writeFiles } from "../files.js";
import { CONFIG_SCHEMA, CONTEXT_TOKENS, MODEL, OUTPUT_TOKENS, PATCH_MODEL, PRICES, PROVIDER } from "../home.js";

export const PASSWORD = "scripted";

/** Built-in plugins that look for model servers on local ports, or for other services. */
const ONLINE_PLUGINS = ["opencode.provider.*", "opencode.websearch.*", "opencode.wellknown", "opencode.browser"];

export function prepareHome(home: string, deadEnd: string): NodeJS.ProcessEnv {
  const model = {
    capabilities: { tools: true, input: ["text"], output: ["text"] },
    cost: { input: PRICES.input, output: PRICES.output, cache: { read: PRICES.cached } },
    limit: { context: CONTEXT_TOKENS, output: OUTPUT_TOKENS },
  };
  writeFiles(home, {
    ".config/opencode/opencode.json": {
      ...CONFIG_SCHEMA,
      share: "disabled",
      snapshots: false,
      formatter: false,
      model: `${PROVIDER}/${MODEL}`,
      providers: {
        [PROVIDER]: {
          package: "@opencode/ai/providers/openai-compatible",
          settings: { baseURL: deadEnd, apiKey: "none" },
          models: { [MODEL]: model, [PATCH_MODEL]: model },
        },
      },
    },
  });

  // The host reads this variable after every config file, so no project can turn these on again.
  const offline = { update: "disable", plugins: ONLINE_PLUGINS.map((id) => `-${id}`) };
  return {
    OPENCODE_CONFIG_CONTENT: JSON.stringify(offline),
    OPENCODE_DISABLE_FREE_MODELS: "1",
    OPENCODE_PASSWORD: PASSWORD,
  };
}
