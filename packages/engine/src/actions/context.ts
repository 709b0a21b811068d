import type { Checkpoint, CheckResult } from "@idumb/core";
import type { WorkflowContext } from "@idumb/workflow";
import type { Project } from "../project.js";

/** Who asks for an action, and from where. */
export interface Context extends Project {
  /** The model comes through `tool`. The other two speak for the user. */
  invokedVia: "cli" | "slash" | "tool";
  /** The session's id, then those above it. Empty for the CLI. */
  lineage: readonly string[];
  /** The folder in which the host works. */
  directory?: string | undefined;
  /** The agent that made the call, for the journal. */
  agent?: string | undefined;
  /** Stops a check or a build. */
  signal?: AbortSignal | undefined;
  /** Told what a check or a build is doing. */
  onProgress?: ((line: string) => void) | undefined;
  onStage?: WorkflowContext["onStage"];
  /** Reads all that the user has typed in the session, oldest first. */
  readChat?: (() => Promise<string[]>) | undefined;
  /** Puts a check that iDumb ran on the record of the session, and gives the result that stands. */
  onChecked?: ((result: CheckResult, startedAt: number) => Promise<CheckResult>) | undefined;
  /** Whether the host has an agent of this name. */
  hasAgent?: ((name: string) => boolean) | undefined;
  /** The tasks whose status a running workflow command will set. */
  claimedTasks?: readonly number[] | undefined;
  weakenedTests?: WorkflowContext["weakenedTests"];
  timeline?: Timeline | undefined;
  /** Lets a person at a terminal pick from a list. Gives the indexes of what they picked. */
  pick?: ((heading: string, items: { title: string; details: string[] }[]) => Promise<number[]>) | undefined;
}

/** The session's conversation, as something to mark and return to. */
export interface Timeline {
  /** Records a checkpoint, unless there is no message yet. */
  mark(label: string): Promise<Checkpoint | undefined>;
  /** Gives what to tell the user. */
  rewind(checkpoint: Checkpoint, isConversationOnly: boolean): Promise<string>;
}

/** Work that one of the user's commands hands to a subagent. */
export type JobRequest =
  | { kind: "step"; step: "research" | "plan" | "implement"; task: number; words?: string | undefined }
  | { kind: "diagnosis" }
  /** `file` is relative to the root, and `typed` is how the user wrote it. */
  | { kind: "rules"; file?: string | undefined; typed?: string | undefined };

export interface Delegate {
  agent: string;
  description: string;
  prompt: string;
  job: JobRequest;
}

export interface Outcome {
  text: string;
  /** What `--json` prints. */
  data?: unknown;
  /** A finding or a refusal: the CLI exits with 1. */
  isFinding?: boolean;
  /** A slash command goes on by handing this to a subagent. */
  delegate?: Delegate;
}

export function authorOf({ invokedVia }: Context): "user" | "agent" {
  return invokedVia === "tool" ? "agent" : "user";
}

/** A command as this caller would type it: `idumb anchor list` or `/idumb:anchor list`. */
export function asTyped({ invokedVia }: Context, command: string): string {
  return invokedVia === "cli" ? `idumb ${command}` : `/idumb:${command}`;
}
