import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { projects: ["packages/*", "apps/opencode-plugin", "apps/e2e/vitest.opencode*.config.ts"], maxWorkers: 2 },
});
