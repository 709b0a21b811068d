import type { Checkpoint, Workspace } from "@idumb/core";

/** Who asks for an action, and from where. */
export interface Context {
  workspace: Workspace;
  /** The model comes through `tool`. The other two speak for the user. */
  door: "cli" | "slash" | "tool";
  /** The session's id, then those above it. Empty for the CLI. */
  lineage: readonly string[];
  /** Stops a check or a build. */
  signal?: AbortSignal;
  /** Told what a check or a build is doing. */
  onProgress?: ((line: string) => void) | undefined;
  /** Whether OpenCode has an agent of this name. */
  hasAgent?: (name: string) => boolean;
  timeline?: Timeline | undefined;
}

/** The session's conversation. */
export interface Timeline {
  /** Records a checkpoint, unless there is no message yet. */
  mark(label: string): Promise<Checkpoint | undefined>;
  /** Gives what to tell the user. */
  rewind(checkpoint: Checkpoint, isConversationOnly: boolean): Promise<string>;
}

export interface Outcome {
  text: string;
  /** What `--json` prints. */
  data?: unknown;
  /** A finding or a refusal: the CLI exits with 1. */
  isFinding?: boolean;
  /** A slash command goes on by handing this to a subagent. */
  delegate?: { agent: string; description: string; prompt: string };
}

export function authorOf({ door }: Context): "user" | "agent" {
  return door === "tool" ? "agent" : "user";
}

/** A command as the user would type it at this door: `idumb anchor list` or `/idumb:anchor list`. */
export function typed({ door }: Context, command: string): string {
  return door === "cli" ? `idumb ${command}` : `/idumb:${command}`;
}

/** One lazily made value for each workspace, for what keeps a cache. */
export function perWorkspace<T>(create: (workspace: Workspace) => T): (workspace: Workspace) => T {
  const made = new WeakMap<Workspace, T>();
  return (workspace) => made.get(workspace) ?? (made.set(workspace, create(workspace)).get(workspace) as T);
}
