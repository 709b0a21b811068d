import type { ViteUserConfig } from "vitest/config";

import { fromSource } from "../../config/vitest.js";

/** These test the scripts in `src/`, and would do the same work under either host's name. */
const RUN_ONCE = ["extended/bench.test.ts", "extended/eval.test.ts"];

/** The scenarios in one folder, run on one version of OpenCode. */
export function scenariosOn(version: 1 | 2, folder = "test"): ViteUserConfig {
  return {
    ...fromSource,
    test: {
      name: `opencode${version}`,
      env: { IDUMB_E2E_HOST: String(version) },
      include: [`${folder}/**/*.test.ts`],
      exclude: version === 1 ? [] : RUN_ONCE,
      globalSetup: ["src/harness/global-setup.ts"],
      testTimeout: 180_000,
      hookTimeout: 60_000,
    },
  };
}
