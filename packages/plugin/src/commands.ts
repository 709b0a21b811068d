import type { Shell } from "@idumb/core";
import { type Agents, checkGroup, commandGroups, type Group } from "@idumb/engine";
import { readHostConfig } from "./config/config-files.js";
import { registerAgents } from "./opencode1/config/agents.js";
import { agentsIn } from "./opencode1/config/profiles.js";
import { moveCoordinatorAfterPlan } from "./opencode1/config/tab-order.js";
import { hostShell } from "./shared/shell.js";

/** Every command, for the CLI and the slash commands. */
export const COMMAND_GROUPS: readonly Group[] = commandGroups(checkGroup(agentsFromFiles));

/** Each slash command by its name: `idumb:<group>`, and the group's own name where it has that alias. */
export function slashCommands(): [name: string, group: Group][] {
  return COMMAND_GROUPS.filter(({ slash }) => slash).flatMap((group) => {
    const names = group.slash === "alias" ? [`idumb:${group.name}`, group.name] : [`idumb:${group.name}`];
    return names.map((name): [string, Group] => [name, group]);
  });
}

function agentsFromFiles(root: string, cwd: string, onProblem: (message: string) => void): Agents & { shell: Shell } {
  const config = readHostConfig(root, cwd, onProblem);

  registerAgents(config, root);
  moveCoordinatorAfterPlan(config);
  return { ...agentsIn(config), shell: hostShell(config.shell) };
}
