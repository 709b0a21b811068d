import type { Config } from "../types.js";
import { grantsOf, HOSTS_OWN_AGENTS, withLastRule } from "./profiles.js";

/** How the name of the program starts that stands for one of iDumb's questions. */
export const QUESTION_PROGRAM = "idumb-asks-";

const PATTERN = `${QUESTION_PROGRAM}*`;

/** Makes the host prompt for iDumb's questions. An agent with no shell gets no rule, which would give it one. */
export function addQuestionRule(config: Config): void {
  config.agent ??= {};

  for (const name of new Set(["build", "plan", "general", "explore", ...Object.keys(config.agent)])) {
    const agent = config.agent[name] ?? {};
    const last = [...grantsOf(config.permission, "bash"), ...grantsOf(agent.permission, "bash")].at(-1);

    const hasNoShell = last?.pattern === "*" && last.action === "deny";
    if (hasNoShell || HOSTS_OWN_AGENTS.includes(name)) continue;

    config.agent[name] = { ...agent, permission: withLastRule(agent.permission, "bash", PATTERN, "ask") };
  }
}

export function hasQuestionRule(config: Config, agent: string): boolean {
  return grantsOf(config.agent?.[agent]?.permission, "bash").at(-1)?.pattern === PATTERN;
}
