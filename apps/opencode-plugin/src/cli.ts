#!/usr/bin/env node
import { fileURLToPath } from "node:url";
import { COMMAND_GROUPS } from "@idumb/plugin";
import manifest from "../package.json" with { type: "json" };
import { MERGE_COMMAND, mergeFile } from "./cli/merge-file.js";
import { runCli } from "./cli/program.js";
import { runGroup } from "./cli/run-step.js";
import { setupGroups } from "./cli/setup.js";

const packageFolder = fileURLToPath(new URL("..", import.meta.url));

// A reader such as `head` may leave before all is printed.
process.stdout.on("error", () => process.exit());

const [command, ...operands] = process.argv.slice(2);
const groups = [...setupGroups(packageFolder), ...COMMAND_GROUPS.filter(({ cli }) => cli !== false), runGroup()];

// Only git calls the merge driver, so it is not among the commands that the help lists.
process.exitCode =
  command === MERGE_COMMAND ? mergeFile(operands) : await runCli(groups, manifest.version, process.argv);
