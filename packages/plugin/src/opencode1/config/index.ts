import { type Engine, isEnforcing, TOOLS } from "@idumb/engine";
import { isLeanProject } from "@idumb/workflow";
import { registerCommands } from "../commands.js";
import { PIN_PERMISSION } from "../tools.js";
import type { Config } from "../types.js";
import { hideFromSubagents } from "./agent-options.js";
import { registerAgents } from "./agents.js";
import { alwaysAsk } from "./always-ask.js";
import { registerLeanServer } from "./lean-server.js";
import { askAboutStyles } from "./profiles.js";
import { addQuestionRule } from "./question-rule.js";
import { moveCoordinatorAfterPlan } from "./tab-order.js";

/** Adds iDumb to the host's config. A step that fails takes no other with it. */
export async function configure({ workspace, faults }: Engine, config: Config, skillsFolder?: string): Promise<void> {
  const { root, settings } = workspace;

  await faults.attempt("agents", () => registerAgents(config, root));
  await faults.attempt("slash commands", () => registerCommands(config));
  await faults.attempt("tools", () => {
    for (const tool of TOOLS) {
      if (!tool.isForSubagents) hideFromSubagents(config, tool.name);
      if (!tool.isUseful(workspace)) hideFromAll(config, tool.name);
    }
  });
  await faults.attempt("the gate", () => isEnforcing(settings) && askAboutStyles(config, settings));
  await faults.attempt("the gate", () => addQuestionRule(config));
  await faults.attempt("anchors", () => alwaysAsk(config, PIN_PERMISSION));
  await faults.attempt("Lean", () => isLeanProject(root) && registerLeanServer(config));
  // This copies an agent, so it follows all that changes one.
  await faults.attempt("agents", () => moveCoordinatorAfterPlan(config));

  config.subagent_depth ??= Math.max(1, settings.delegation.maxDepth);
  if (skillsFolder) {
    const paths = new Set([...(config.skills?.paths ?? []), skillsFolder]);
    config.skills = { ...config.skills, paths: [...paths] };
  }
}

function hideFromAll(config: Config, tool: string): void {
  config.permission ??= {};
  config.permission[tool] ??= "deny";
}
