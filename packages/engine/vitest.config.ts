import { mergeConfig } from "vitest/config";
import { fromSource } from "../../config/vitest.js";

export default mergeConfig(fromSource, {
  test: {
    // The engine has no module-level state, so the test files can share one copy of it, which is slow to load.
    isolate: false,
    coverage: {
      include: ["src/**/*.ts"],
      exclude: ["src/testing/**"],
      reporter: [["text", { skipFull: true }]],
      // Only the text report is wanted, so the working files stay where git ignores them.
      reportsDirectory: "node_modules/.coverage",
      thresholds: { lines: 90 },
    },
  },
});
