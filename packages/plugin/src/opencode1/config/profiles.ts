import { homedir } from "node:os";
import { join } from "node:path";
import type { Settings } from "@idumb/core";
import { type Grant, matchesWildcard } from "@idumb/enforcement";
import { type AgentProfile, type Agents, actorOf } from "@idumb/engine";
import { declaredStyle } from "../../config/agent-style.js";
import type { Action, Config, Permissions } from "../types.js";

const STYLE_FILES = "*.idumb/brain/styles/*";
const BUILT_IN = ["build", "plan", "general", "explore"];
export const HOSTS_OWN_AGENTS = ["title", "summary", "compaction"];
/** `explore` has a prompt of its own, which the config does not show. */
const EXPLORE_PROMPT = "(built in)";

export function agentsIn(config: Config): Agents {
  return {
    has(name) {
      const agent = config.agent?.[name];
      return agent ? !agent.disable : BUILT_IN.includes(name);
    },
    profileOf: (name) => profileOf(name, config),
  };
}

function profileOf(name: string, config: Config): AgentProfile {
  const { permission, prompt } = config.agent?.[name] ?? {};
  const named = grantsOf(permission, "edit");
  // A blanket rule that is no denial leaves the plan files as writable as they were.
  const overPlanFiles = named.filter(({ pattern, action }) => pattern !== "*" || action === "deny");

  return {
    paths: name === "plan" ? [...planFiles(), ...overPlanFiles] : named,
    commands: grantsOf(permission, "bash"),
    style: declaredStyle(name, config),
    prompt: prompt || (name === "explore" ? EXPLORE_PROMPT : undefined),
    canAskAboutStyles: named.at(-1)?.pattern === STYLE_FILES,
    hasTool: (tool) => hasTool(name, tool === "delegate" ? "task" : tool, config),
  };
}

/** The host hides a tool whose last rule denies all of it. It starts `explore` with none but those that read. */
function hasTool(agent: string, tool: string, config: Config): boolean {
  const rules = [...grantsOf(config.permission, tool), ...grantsOf(config.agent?.[agent]?.permission, tool)];
  const last = rules.at(-1);

  return last ? !(last.pattern === "*" && last.action === "deny") : agent !== "explore";
}

/**
 * Makes the host ask the user before a builder edits a style file. A global rule would do harm: any `edit` rule that
 * is no denial shows the edit tools to agents that had none.
 */
export function askAboutStyles(config: Config, settings: Settings): void {
  config.agent ??= {};

  for (const name of new Set(["build", "general", ...Object.keys(config.agent)])) {
    const agent = config.agent[name] ?? {};
    const own = grantsOf(agent.permission, "edit");
    const rules = [...grantsOf(config.permission, "edit"), ...own];
    const deciding = rules.findLast(({ pattern }) => matchesWildcard(".idumb/brain/styles/a.md", pattern));

    const isBuilder = actorOf(name, profileOf(name, config), settings).role === "builder";
    if (!isBuilder || deciding?.action === "deny" || HOSTS_OWN_AGENTS.includes(name)) continue;

    config.agent[name] = { ...agent, permission: withLastRule(agent.permission, "edit", STYLE_FILES, "ask") };
  }
}

/** The last matching rule wins, so the permission moves to the end with all that applied to it, in order. */
export function withLastRule(
  permissions: Permissions | undefined,
  permission: string,
  pattern: string,
  action: Action,
): Permissions {
  const { [permission]: _, ...others } = permissions ?? {};

  const rules = [...grantsOf(permissions, permission), { pattern, action }];
  const counting = rules.filter((rule, at) => rules.findLastIndex((later) => later.pattern === rule.pattern) === at);
  return { ...others, [permission]: Object.fromEntries(counting.map((rule) => [rule.pattern, rule.action])) };
}

export function grantsOf(permissions: Permissions | undefined, permission: string): Grant[] {
  return Object.entries(permissions ?? {})
    .filter(([name]) => matchesWildcard(permission, name))
    .flatMap(([, rule]) => Object.entries(typeof rule === "string" ? { "*": rule } : (rule ?? {})))
    .map(([pattern, action]) => ({ pattern: pattern.replace(/^(~|\$HOME)(?=\/)/, () => homedir()), action }));
}

/** The host gives these to `plan` by itself. */
function planFiles(): Grant[] {
  const data = process.env.XDG_DATA_HOME || join(homedir(), ".local/share");
  return [".opencode/plans/*.md", join(data, "opencode/plans/*.md")].map((pattern) => ({ pattern, action: "allow" }));
}
