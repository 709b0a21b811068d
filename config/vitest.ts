import type { ViteUserConfig } from "vitest/config";

/** Resolves sibling packages to their source, so that one package's tests run with nothing built. */
export const fromSource: ViteUserConfig = {
  ssr: { resolve: { conditions: ["idumb-source"] } },
  test: { testTimeout: 60_000 },
};
