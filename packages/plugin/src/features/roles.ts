import { Refusal, type Role } from "@idumb/core";
import { limitersOf } from "@idumb/enforcement";
import { isWaived } from "../actions/observe.js";
import { actorOf } from "../host/actors.js";
import type { ToolContext } from "../host/types.js";
import type { Runtime } from "../runtime.js";

/** Holds one of iDumb's own tools to the roles: builders and the `allowed` ones may change `what`. */
export async function assertRole(
  runtime: Runtime,
  { sessionID, agent }: ToolContext,
  allowed: readonly Role[],
  what: string,
): Promise<void> {
  const { settings } = runtime.workspace;
  const agents = [agent, ...(await runtime.sessions.limitingAgentsOf(sessionID))];
  const limiter = limitersOf(agents.map((name) => actorOf(name, runtime.config, settings))).find(
    ({ role }) => !allowed.includes(role),
  );
  if (!limiter) return;
  const refusal = new Refusal(
    "ROLE_DENIED",
    `${limiter.agent} is a ${limiter.role}, and may only read ${what}.`,
    "Say in your answer what should change.",
  );
  if (!(await isWaived(runtime.workspace, refusal, sessionID, agent))) throw refusal;
}
