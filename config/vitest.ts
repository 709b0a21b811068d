import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ViteUserConfig } from "vitest/config";

/** Resolves sibling packages to their source, so that one package's tests run with nothing built. */
export const fromSource: ViteUserConfig = {
  plugins: [
    {
      name: "markdown-as-text",
      enforce: "pre",
      transform: (text, id) =>
        id.endsWith(".md") ? { code: `export default ${JSON.stringify(text)};`, map: null } : null,
    },
  ],
  ssr: { resolve: { conditions: ["idumb-source"] } },
  test: {
    testTimeout: 60_000,
    // Keeps the developer's own settings, anchors and styles out of the tests. The folder does not exist.
    env: { XDG_CONFIG_HOME: join(tmpdir(), `idumb-no-config-${process.pid}`), CLAUDE_CONFIG_DIR: "" },
  },
};
