import type { JsonObject } from "./json.js";

/** One file that an editing tool creates, changes, deletes or moves something onto. */
export interface FileWrite {
  /** Absolute. Symbolic links are not resolved. */
  path: string;
  /** The host holds this very path to its own edit permission, so it can ask the user about it. */
  isSeenByHost: boolean;
  /** The file's whole new text, which is empty when it is deleted or moved away. */
  content?: string | undefined;
  /** Or the passages that are replaced. A host may match `from` loosely. */
  edits?: { from: string; to: string; isEverywhere?: boolean }[] | undefined;
}

/** The language of a command line. `posix` is Bash or one like it, and `other` for such as fish, nu and tcsh. */
export type Shell = "posix" | "zsh" | "powershell" | "cmd" | "other";

/** What a tool call is about to do, in terms that hold for any host. Paths are absolute. */
export type ToolUse = {
  /** The host's name for the tool. It is shown, and matched against the user's settings, but means nothing to iDumb. */
  tool: string;
  /** The arguments as the model sent them, which tell one call from another. */
  input: JsonObject;
} /** With no `shell`, the command is read as Bash. */ & (
  | { kind: "shell"; command: string; cwd: string; background: boolean; shell?: Shell | undefined }
  | { kind: "write"; changes: FileWrite[] }
  /** `offset` and `limit` count lines, from 1. */
  | { kind: "read"; paths: string[]; offset?: number | undefined; limit?: number | undefined }
  | { kind: "search"; pattern: string; paths: string[] }
  /** `resumes` is the session of an earlier subagent that is to go on. */
  | { kind: "delegate"; agent: string; description: string; prompt: string; resumes?: string | undefined }
  /** The session goes on in another folder. */
  | { kind: "move"; folder: string }
  /** `holdsInstructions` marks a result that the agent must keep following, such as a skill or the user's answer. */
  | { kind: "other"; holdsInstructions?: boolean }
);
