import { defineConfig } from "vitest/config";

export default defineConfig({ test: { projects: ["vitest.opencode*.config.ts"], maxWorkers: 2 } });
