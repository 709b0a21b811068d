import { matchesWildcard } from "@idumb/enforcement";
import type { AgentDefinition } from "@idumb/engine";
import type { Action, Permissions } from "../types.js";

type Rule = [pattern: string, action: Action];

const ARTIFACTS = ["reports", "plans", "summaries"].map((folder) => `*.opencode/specs/*/${folder}/*`);

const GRANTED_TOOLS = { delegate: "task", askUser: "question" };

/** The host puts an agent's rules after the global ones and the last match wins, so each grant restates the user's limits. */
export function permissionsFor(agent: AgentDefinition, global: Permissions): Permissions {
  const permissions: Permissions = {};
  if (agent.edits === "nothing") permissions.edit = "deny";
  if (agent.edits === "artifacts") permissions.edit = artifactsOnly(rulesFor("edit", global));
  if (agent.command) permissions.bash = namedCommand(agent.command, rulesFor("bash", global));

  for (const grant of agent.grants) {
    const tool = GRANTED_TOOLS[grant];
    const { fallback, exceptions } = rulesFor(tool, global);
    permissions[tool] = exceptions.length === 0 ? fallback : inOrder([["*", fallback], ...exceptions]);
  }
  return permissions;
}

interface Rules {
  fallback: Action;
  exceptions: Rule[];
}

function rulesFor(permission: string, global: Permissions): Rules {
  const rules = Object.entries(global)
    .filter(([name]) => matchesWildcard(permission, name))
    .flatMap(([, rule]): Rule[] => (typeof rule === "string" ? [["*", rule]] : Object.entries(rule ?? {})));
  const last = rules.findLastIndex(([pattern]) => /^\*+$/.test(pattern));
  return { fallback: rules[last]?.[1] ?? "allow", exceptions: rules.slice(last + 1) };
}

/** Two wildcards cannot be intersected in the host's syntax, so an `ask` that might cover an artifact covers them all. */
function artifactsOnly({ fallback, exceptions }: Rules): Permissions[string] {
  if (fallback === "deny") return "deny";
  const asks = exceptions.some(([pattern, action]) => action === "ask" && /[*?]|\.opencode/i.test(pattern));
  const allowed = ARTIFACTS.map((pattern): Rule => [pattern, asks ? "ask" : fallback]);
  return inOrder([["*", "deny"], ...allowed, ...exceptions.filter(([, action]) => action === "deny")]);
}

/** Names the command with the action that the user's rules give it. An `ask` for some of its uses covers them all. */
function namedCommand(command: string, { fallback, exceptions }: Rules): Record<string, Action> {
  const covering = (uses: string): number =>
    exceptions.findLastIndex(([pattern]) => pattern.endsWith("*") && matchesWildcard(uses, pattern));
  // A rule for `lake env lean *` says nothing about `lake env leanc`, so it must not be widened.
  const name = covering(`${command} *`) > covering(`${command}*`) ? `${command} *` : `${command}*`;
  const last = covering(name);
  const action = exceptions[last]?.[1] ?? fallback;
  const partial = exceptions.slice(last + 1).filter(([pattern]) => {
    const start = (pattern.split(/[*?]/)[0] ?? "").trimEnd();
    return start.startsWith(command) || command.startsWith(start);
  });
  const asks = action === "allow" && partial.some(([, chosen]) => chosen === "ask");
  return inOrder([[name, asks ? "ask" : action], ...partial.filter(([, chosen]) => chosen === "deny")]);
}

/** A repeated pattern takes its last place, which is the one that counts. */
function inOrder(rules: Rule[]): Record<string, Action> {
  const last = new Map(rules.map(([pattern], index) => [pattern, index]));
  return Object.fromEntries(rules.filter(([pattern], index) => last.get(pattern) === index));
}
