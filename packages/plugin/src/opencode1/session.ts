import type { JsonObject, Refusal } from "@idumb/core";
import type { ModelRef, Part } from "./types.js";

/** A question of iDumb's that stands before a shell command. */
export interface Question {
  /** The name by which the host's prompt is known. */
  program: string;
  /** The host's own object, and the command to put back in it. */
  args: JsonObject;
  command: string;
  refusal: Refusal;
  wasShown: boolean;
  /** The id of the host's prompt. */
  request?: string;
}

/** What the adapter must remember of a session, because the host's hooks do not say it. */
export interface HostSession {
  /** The agent of the latest chat request, which is the one that makes the tool calls. */
  agent?: string | undefined;
  /** The model of the latest message, with which a subagent is sent back. */
  model?: ModelRef | undefined;
  /** The context size at which the host compacts, or 0 until a request has told it. */
  usableTokens: number;

  /** `input`: the next conversation is the summariser's. `summary`: the next text is the summary. */
  compaction: "none" | "input" | "summary";
  /** A summary can come in several pieces of text, and only the first is finished. */
  isSummaryUnfinished: boolean;
  /** What the request that is leaving adds to the system prompt, which another hook sees. */
  system?: { text: string; replacesBasePrompt: string | undefined };
  /** The model's text since the last request. */
  reply: string;
  /** That text has been answered by a message that keeps the turn going. */
  isReplySentBack?: boolean;

  /** By the call's id. */
  questions: Map<string, Question>;

  /** The engine's work on failed calls, which the next request waits for. */
  failures: Promise<unknown>;
  /** The notes that this work gave, by the id of the call's part. */
  errorNotes: Map<string, string>;

  /** The host has just told of the session's changes to files, as it does between an undo and its record. */
  hasNewDiff?: boolean;
  /** An undo can still be taken back. */
  isUndone?: boolean;

  /** Answers to commands that were posted before the user's first message. */
  earlyAnswers: Part[];
  areEarlyAnswersHidden: boolean;
}

export function newHostSession(): HostSession {
  return {
    usableTokens: 0,
    compaction: "none",
    isSummaryUnfinished: false,
    reply: "",
    questions: new Map(),
    failures: Promise.resolve(),
    errorNotes: new Map(),
    earlyAnswers: [],
    areEarlyAnswersHidden: false,
  };
}
