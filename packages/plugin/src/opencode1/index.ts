import { SessionCache } from "@idumb/core";
import { Engine } from "@idumb/engine";
import type { Connection } from "./adapter.js";
import { HostClient } from "./client.js";
import { hooksOf } from "./hooks.js";
import { hostOf } from "./host.js";
import { isInGit, rootOf } from "./project.js";
import { currentScript } from "./script.js";
import { newHostSession } from "./session.js";
import type { Hooks, PluginInput } from "./types.js";

/** OpenCode 1's entry into iDumb. It reads no file and awaits nothing, so it cannot fail or hold up the start. */
export async function server(input: PluginInput, { skillsFolder }: { skillsFolder?: string } = {}): Promise<Hooks> {
  const { directory, worktree } = input;

  const connection: Connection = {
    client: new HostClient(input.client),
    sessions: new SessionCache(newHostSession),
    directory,
    hasGit: isInGit(worktree),
    config: {},
    script: currentScript(),
  };
  const engine = new Engine({ host: hostOf(connection), root: rootOf(input), directory });

  return hooksOf({ engine, connection }, skillsFolder);
}
