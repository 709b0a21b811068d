import type { ViteUserConfig } from "vitest/config";

import { fromSource } from "../../config/vitest.js";

/** These test the scripts in `src/`, and would do the same work under either host's name. */
const RUN_ONCE = ["test/bench.test.ts", "test/eval.test.ts"];

/** The scenarios, run on one version of OpenCode. */
export function scenariosOn(version: 1 | 2): ViteUserConfig {
  return {
    ...fromSource,
    test: {
      name: `opencode${version}`,
      env: { IDUMB_E2E_HOST: String(version) },
      include: ["test/**/*.test.ts"],
      exclude: version === 1 ? [] : RUN_ONCE,
      globalSetup: ["src/harness/global-setup.ts"],
      testTimeout: 180_000,
      hookTimeout: 60_000,
    },
  };
}
