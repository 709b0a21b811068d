import { type Actor, limitersOf } from "./roles.js";

/** The step that is open to every agent, whatever its tools and its role. */
export const REPORT = "Go on with commands that only read, and say in your answer what should be changed or run.";

/** What decides which next steps a refusal can offer. */
export interface Means {
  /** The caller, then the agents above it. */
  chain: readonly Actor[];
  /** Whether the caller is offered one of iDumb's tools, or `delegate`: the host's own. Unless told, it is. */
  hasTool?: ((name: string) => boolean) | undefined;
}

/** These change nothing for a restricted role, but for a coordinator. */
const TOOLS_BOUND_BY_ROLE = ["idumb_todo", "idumb_errors"];

/** Whether the caller has a tool, and the roles that bind it let it change something with that. */
export function canUse(tool: string, { chain, hasTool }: Means): boolean {
  if (hasTool?.(tool) === false) return false;

  return !TOOLS_BOUND_BY_ROLE.includes(tool) || limitersOf(chain).every(({ role }) => role === "coordinator");
}

export function isRestricted({ chain }: Means): boolean {
  return limitersOf(chain).length > 0;
}
