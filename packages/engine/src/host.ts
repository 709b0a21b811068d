import type { Delegation } from "@idumb/core";
import type { Failure } from "@idumb/delegation";
import type { Grant } from "@idumb/enforcement";
import type { Message } from "./conversation.js";

export type Severity = "info" | "warning" | "error";

/** What the host's configuration says of one agent. */
export interface AgentProfile {
  /** The agent's own rules for editing files and for shell commands. The user's global rules are not among them. */
  paths: readonly Grant[];
  commands: readonly Grant[];
  /** Its `output-style`, as written. */
  style: unknown;
  /** Its system prompt, where it has one in place of the host's. */
  prompt: string | undefined;
  /** The host can ask the user before this agent edits a style file. */
  canAskAboutStyles: boolean;
  /** Whether its permissions leave it one of iDumb's tools, or `delegate`: the host's own. Unless told, they do. */
  hasTool?(name: string): boolean;
}

export interface Agents {
  /** Whether the agent exists and is not disabled. */
  has(name: string): boolean;
  /** An unknown agent has an empty profile. */
  profileOf(name: string): AgentProfile;
}

/** A delegation that iDumb or the user stopped, or that an earlier process left open. */
export interface StoppedDelegation {
  record: Delegation;
  why: Failure;
  /** What its caller is to read. */
  result: string;
  /** It ran in the background, and its caller has heard nothing yet. */
  isCallerUnaware: boolean;
}

/** How the work that one of the user's commands asked for has ended. */
export interface JobOutcome {
  isSuccess: boolean;
  /** What the user is told of it. */
  text: string;
}

/** All that the engine asks of a host. */
export interface Host {
  /** Shows a passing message. It neither waits nor fails. */
  notify(message: string, severity: Severity): void;
  /** Shows text in a session to the user alone, with no model request. */
  tell(session: string, text: string, isError: boolean): Promise<void>;

  /** For a host that a script started, which must learn of success from more than text. */
  jobEnded?(outcome: JobOutcome): void;

  /**
   * The files of instructions in a folder that the host itself sends to every agent that works there. All paths are
   * absolute. Without this, it sends none.
   */
  instructionFiles?(folder: string): string[];

  agents(): Promise<Agents>;
  /** Null for a top-level session. */
  parentOf(session: string): Promise<string | null>;
  /** The session that a top-level one was forked from, if any. */
  originOf?(session: string): Promise<string | undefined>;
  /** The agent that makes the session's tool calls now. */
  agentOf(session: string): Promise<string>;
  /** Oldest first. `limit` keeps the latest. A host may leave out what was compacted. */
  history(session: string, limit?: number): Promise<Message[]>;
  isBusy(session: string): Promise<boolean>;
  /** Ends the session's turn, as Escape does. */
  interrupt(session: string): Promise<void>;
  /** Ends the turn so that a script prints `text` and exits non-zero. Without this, the turn is interrupted. */
  failTurn?(session: string, text: string): Promise<void>;

  /** A subagent's result, in the form in which the host's model expects one. */
  wrapResult(result: { child: string; text: string; isError: boolean }): string;
  /** A sentence that tells the model how to resume a subagent. */
  resumeHint(child: string, agent: string): string;
  /** Leaves the caller's session fit to go on. */
  delegationStopped(stopped: StoppedDelegation): Promise<void>;

  /** Why a revert to the end of this message would leave the files as they are, if it would. */
  whyFilesWouldStay(session: string, message: string): Promise<string | undefined>;
  /** Undoes all that follows a message. Gives the absolute paths of the files that were restored. */
  revert(session: string, message: string): Promise<string[]>;
  /** Adds text that the model reads with the next message, and makes a revert final. It starts no turn. */
  addNote(session: string, text: string): Promise<void>;
}
