#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { COMMAND_GROUPS } from "@idumb/plugin";
import manifest from "../package.json" with { type: "json" };
import { runCli } from "./cli/program.js";
import { runGroup } from "./cli/run-step.js";
import { setupGroups } from "./cli/setup.js";

const packageFolder = fileURLToPath(new URL("..", import.meta.url));

// A reader such as `head` may leave before all is printed.
process.stdout.on("error", () => process.exit());
process.exitCode = await runCli(
  [...setupGroups(packageFolder), ...COMMAND_GROUPS.filter(({ cli }) => cli !== false), runGroup()],
  manifest.version,
  process.argv,
);
