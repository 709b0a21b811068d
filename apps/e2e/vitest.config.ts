import { defineConfig } from "vitest/config";

import { fromSource } from "../../config/vitest.js";

export default defineConfig({
  ...fromSource,
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["src/harness/global-setup.ts"],
    maxWorkers: 2,
    testTimeout: 180_000,
    hookTimeout: 60_000,
  },
});
