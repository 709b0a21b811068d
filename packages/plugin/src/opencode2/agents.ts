import type { Grant } from "@idumb/enforcement";
import { matchesWildcard } from "@idumb/enforcement";
import { AGENTS, type AgentDefinition, type AgentProfile, type Agents, agentsFor, promptOf } from "@idumb/engine";
import { declaredStyle, styleAmong } from "../config/agent-style.js";
import { readHostConfig } from "../config/config-files.js";
import type { Connection } from "./adapter.js";
import type { AgentInfo, Rule } from "./types.js";

const ARTIFACTS = ["reports", "plans", "summaries"].map((folder) => `*.opencode/specs/*/${folder}/*`);
const GRANTED_ACTIONS = { delegate: "subagent", askUser: "question" } as const;

/** Adds iDumb's agents. The host applies the user's config afterwards, so what the user set wins, field by field. */
export async function registerAgents(connection: Connection): Promise<void> {
  const definitions = agentsFor(connection.root);

  await connection.context.agent.transform((editor) => {
    // The host runs this whenever it builds its agents anew, as after a change of its config.
    connection.agents = undefined;

    for (const [name, definition] of definitions) {
      editor.update(name, (agent) => {
        agent.mode = definition.mode;
        agent.hidden = definition.isHidden ?? false;
        agent.description = definition.description;
        agent.system = promptOf(definition);
        agent.permissions.push(...rulesFor(definition));
      });
    }
  });
}

/** A new agent may do nearly everything, so these rules take away. */
function rulesFor({ edits, grants, command }: AgentDefinition): Rule[] {
  const rules: Rule[] = [];

  if (edits !== "anything") rules.push({ action: "edit", resource: "*", effect: "deny" });
  if (edits === "artifacts")
    rules.push(...ARTIFACTS.map((resource): Rule => ({ action: "edit", resource, effect: "allow" })));
  if (command) rules.push({ action: "shell", resource: `${command}*`, effect: "allow" });

  for (const grant of ["delegate", "askUser"] as const) {
    if (!grants.includes(grant)) rules.push({ action: GRANTED_ACTIONS[grant], resource: "*", effect: "deny" });
  }
  return rules;
}

/** Asking the host at every request and call costs 3% of a call's time, so its answer is kept until the next prompt. */
export async function listAgents(connection: Connection): Promise<AgentInfo[]> {
  connection.agents ??= (await connection.context.agent.list()).data;
  return connection.agents;
}

export async function agentsOf(connection: Connection): Promise<Agents> {
  const all = await listAgents(connection);
  const find = (name: string): AgentInfo | undefined => all.find(({ id }) => id === name);

  return {
    has: (name) => find(name) !== undefined,
    profileOf: (name) => profileOf(connection, name, find(name), all),
  };
}

function profileOf(
  connection: Connection,
  name: string,
  agent: AgentInfo | undefined,
  all: readonly AgentInfo[],
): AgentProfile {
  return {
    paths: agent ? ownGrantsOf(agent, "edit", all) : [],
    commands: agent ? ownGrantsOf(agent, "shell", all) : [],
    prompt: agent?.system || undefined,
    canAskAboutStyles: true,
    hasTool: (tool) => hasTool(agent, tool === "delegate" ? GRANTED_ACTIONS.delegate : tool),
    // This can read files, and is needed only once for each message.
    get style() {
      return styleAmong(agent?.request.body ?? {}) ?? styleInFiles(connection, name) ?? AGENTS.get(name)?.style;
    },
  };
}

/** The host hides a tool whose last rule denies all of it. */
function hasTool(agent: AgentInfo | undefined, tool: string): boolean {
  const last = agent?.permissions.findLast(({ action }) => matchesWildcard(tool, action));
  return !(last?.resource === "*" && last.effect === "deny");
}

/** The host drops `output-style` from an agent file that also uses one of its newer keys. */
function styleInFiles({ root, directory }: Connection, agent: string): unknown {
  // The host reports a config file that it cannot read.
  return declaredStyle(
    agent,
    readHostConfig(root, directory, () => {}),
  );
}

/** The host mixes its defaults and the user's global rules into each agent's list. They are the rules that all share. */
function ownGrantsOf(agent: AgentInfo, action: string, all: readonly AgentInfo[]): Grant[] {
  const rules = agent.permissions.filter((rule) => matchesWildcard(action, rule.action));

  const own = rules.filter((rule, at) => {
    const shared = Math.min(...all.map(({ permissions }) => countIn(permissions, rule)));
    return countIn(rules.slice(0, at + 1), rule) > shared;
  });
  return own.map(({ resource, effect }) => ({ pattern: resource, action: effect }));
}

function countIn(rules: readonly Rule[], { action, resource, effect }: Rule): number {
  return rules.filter((rule) => rule.action === action && rule.resource === resource && rule.effect === effect).length;
}
