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
  test: { testTimeout: 60_000 },
};
