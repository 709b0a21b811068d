import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeFiles } from "./files.js";

export const PROVIDER = "scripted";
export const MODEL = "model";
/** The host gives this model a patch tool in place of `edit` and `write`. */
export const PATCH_MODEL = "gpt-5.2";
export const CONTEXT_TOKENS = 200_000;
export const OUTPUT_TOKENS = 8000;
/** In dollars for a million tokens. */
export const PRICES = { input: 1, output: 10, cached: 0.5 };
/** OpenCode 1 rewrites a config file that lacks this key. */
export const CONFIG_SCHEMA = { $schema: "https://opencode.ai/config.json" };
/** What OpenCode 1 itself puts in a project. */
export const HOST_FILES = [".gitignore", "node_modules", "package.json", "package-lock.json", "bun.lock"].map(
  (name) => `**/.opencode/${name}`,
);

/** Fills a home folder, and returns an environment that keeps programs in it and sends all traffic to `deadEnd`. */
export function isolateHome(home: string, deadEnd: string, binary: string): NodeJS.ProcessEnv {
  writeFiles(home, { ".gitconfig": "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n" });
  mkdirSync(join(home, "tmp"));

  // `idumb doctor` runs the `opencode` on the PATH, where pnpm has linked only one of the two.
  const bin = join(home, "bin");
  mkdirSync(bin);
  symlinkSync(binary, join(bin, "opencode"));

  const proxies = ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"].map((name) => [name, deadEnd]);
  return {
    ...Object.fromEntries(proxies),
    NO_PROXY: "127.0.0.1,localhost",
    no_proxy: "127.0.0.1,localhost",
    npm_config_registry: deadEnd,
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    LANG: "C.UTF-8",
    HOME: home,
    TMPDIR: join(home, "tmp"),
    GIT_CONFIG_NOSYSTEM: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
  };
}
