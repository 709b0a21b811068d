import type { Code, ToolUse } from "@idumb/core";
import type { JobRequest } from "../actions/context.js";
import type { CallRef } from "../session-state.js";

/** A tool call that is about to run. */
export interface ToolCall extends CallRef {
  agent: string;
  use: ToolUse;
  /** Set when one of iDumb's commands makes the call. */
  job?: JobRequest | undefined;
  /** A command hands work to the current agent again, only to give it a clean context. */
  isFork?: boolean | undefined;
  /** Whether the host can put a question about this call to the user, or those of which codes. It can, unless told. */
  canAsk?: boolean | readonly Code[] | undefined;
  /** The part of the conversation that will hold a delegation's result, if the host knows it yet. */
  part?: string | undefined;
}

export interface ToolResult {
  /** The output, or the error. */
  text: string;
  isFailure: boolean;
  /** A shell command's exit code. It is null if the command was stopped, and absent if it never ran or still runs. */
  exit?: number | null | undefined;
}
