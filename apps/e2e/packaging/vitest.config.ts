import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["packaging/*.test.ts"],
    globalSetup: ["packaging/global-setup.ts"],
    // One for each file, so that the slow install from git starts at once.
    maxWorkers: 3,
    testTimeout: 300_000,
    hookTimeout: 120_000,
  },
});
