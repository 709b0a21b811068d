import { defineConfig } from "vitest/config";
import { scenariosOn } from "./vitest.project.js";

export default defineConfig({
  test: { projects: [scenariosOn(1, "extended"), scenariosOn(2, "extended")], maxWorkers: 2 },
});
