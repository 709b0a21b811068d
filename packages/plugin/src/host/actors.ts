import { homedir } from "node:os";
import { join } from "node:path";
import type { Settings } from "@idumb/core";
import { type Actor, type Grant, matchesWildcard, roleOf } from "@idumb/enforcement";
import type { Config, Permissions } from "./types.js";

const STYLE_FILES = "*.idumb/brain/styles/*";

/** An agent's role, and what its own permissions name. */
export function actorOf(agent: string, config: Config, settings: Settings): Actor {
  const own = config.agent?.[agent]?.permission;
  const named = grantsOf(own, "edit");
  // A blanket rule that is no denial leaves the plan files as writable as they were.
  const paths =
    agent === "plan"
      ? [...planFiles(), ...named.filter(({ pattern, action }) => pattern !== "*" || action === "deny")]
      : named;
  return { agent, role: roleOf(agent, paths, settings.roles), paths, commands: grantsOf(own, "bash") };
}

/**
 * Makes the host ask the user before a builder edits a style file. A global rule would do harm: any `edit` rule that
 * is no denial shows the edit tools to agents that had none.
 */
export function promptForStyles(config: Config, settings: Settings): void {
  config.agent ??= {};
  for (const name of new Set(["build", "general", ...Object.keys(config.agent)])) {
    const agent = config.agent[name] ?? {};
    const own = grantsOf(agent.permission, "edit");
    const isDenied =
      [...grantsOf(config.permission, "edit"), ...own].findLast(({ pattern }) =>
        matchesWildcard(".idumb/brain/styles/a.md", pattern),
      )?.action === "deny";
    if (isDenied || /^(title|summary|compaction)$/.test(name) || actorOf(name, config, settings).role !== "builder")
      continue;
    // The last matching rule wins, so `edit` moves to the end with all that applied to it, in order.
    const { edit: _, ...others } = agent.permission ?? {};
    const last = own.filter(({ pattern }, at) => own.findLastIndex((later) => later.pattern === pattern) === at);
    const edit = Object.fromEntries(last.map(({ pattern, action }) => [pattern, action]));
    config.agent[name] = { ...agent, permission: { ...others, edit: { ...edit, [STYLE_FILES]: "ask" } } };
  }
}

export function promptsForStyles({ paths }: Actor): boolean {
  return paths.at(-1)?.pattern === STYLE_FILES;
}

function grantsOf(permissions: Permissions | undefined, permission: string): Grant[] {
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
