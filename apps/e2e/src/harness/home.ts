import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "./files.js";

export const PROVIDER = "scripted";
export const MODEL = "model";
/** The host gives this model `apply_patch` in place of `edit` and `write`. */
export const PATCH_MODEL = "gpt-5.2";
export const CONTEXT_TOKENS = 200_000;
/** The host rewrites a config file that lacks this key. */
export const CONFIG_SCHEMA = { $schema: "https://opencode.ai/config.json" };
/** What the host itself puts in a project. */
export const HOST_FILES = [".gitignore", "node_modules", "package.json", "package-lock.json", "bun.lock"].map(
  (name) => `**/.opencode/${name}`,
);

/** The host installs a package into each config folder at start-up, unless the folder looks installed. */
export function markInstalled(folder: string): void {
  const dependencies = { "@opencode-ai/plugin": "*" };
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  writeFiles(folder, { "package.json": { dependencies }, "package-lock.json": { packages: { "": { dependencies } } } });
}

/** Fills a home folder, and returns an environment that keeps programs in it and sends all traffic to `deadEnd`. */
export function prepareHome(home: string, deadEnd: string): NodeJS.ProcessEnv {
  const model = { tool_call: true, limit: { context: CONTEXT_TOKENS, output: 8000 } };
  writeFiles(home, {
    ".gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n",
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
  mkdirSync(join(home, "tmp"));
  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map((name) => [name, deadEnd]);
  return {
    ...Object.fromEntries(proxies),
    NO_PROXY: "127.0.0.1,localhost",
    no_proxy: "127.0.0.1,localhost",
    npm_config_registry: deadEnd,
    PATH: process.env.PATH,
    LANG: "C.UTF-8",
    HOME: home,
    TMPDIR: join(home, "tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  };
}
