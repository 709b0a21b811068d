import type { SessionCache } from "@idumb/core";
import type { Engine } from "@idumb/engine";
import type { HostClient } from "./client.js";
import type { Script } from "./script.js";
import type { HostSession } from "./session.js";
import type { Config } from "./types.js";

/** OpenCode 1, with one folder open. */
export interface Connection {
  client: HostClient;
  sessions: SessionCache<HostSession>;
  /** The folder in which the host was started. */
  directory: string;
  hasGit: boolean;
  /** The host's config, once it has been through the `config` hook. */
  config: Config;
  script: Script | undefined;
  /** This is `opencode run`, and iDumb ended its turn as a failure. */
  hasFailedRun?: boolean;
  /** The latest reply that ended a turn, unless its session has made a request since. */
  finalReply?: { session: string; message: string; text: string } | undefined;
}

/** What every hook works with. */
export interface Adapter {
  connection: Connection;
  engine: Engine;
}
