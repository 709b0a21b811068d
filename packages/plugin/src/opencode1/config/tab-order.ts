import { COORDINATOR, COORDINATOR_ALIAS } from "@idumb/engine";
import type { Config } from "../types.js";

/**
 * Tab goes through the agents in the order of their names, which puts the coordinator between Build and Plan. So a copy
 * with a later name takes its place there, and the agent itself is hidden. It can still be asked for by name.
 */
export function moveCoordinatorAfterPlan(config: Config): void {
  const { agent: agents = {} } = config;
  const coordinator = agents[COORDINATOR];
  if (!coordinator || coordinator.disable || coordinator.mode !== "primary") return;

  // The default agent comes first whatever its name, and the host refuses one that is hidden.
  if (config.default_agent === COORDINATOR || coordinator.hidden !== undefined) return;

  agents[COORDINATOR_ALIAS] = { ...structuredClone(coordinator), ...agents[COORDINATOR_ALIAS] };
  coordinator.hidden = true;
}
