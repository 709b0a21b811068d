import type { Code, FrozenBlock, ToolUse } from "@idumb/core";
import {
  type CallHistory,
  type CheckRun,
  newCallHistory,
  type ProvenRun,
  type Sweep,
  type WatchedCall,
} from "@idumb/enforcement";
import type { Style } from "@idumb/styles";
import type { TodoSnapshot } from "./actions/tasks/edited-statuses.js";
import type { SessionSpending, TurnBudget } from "./budgets/state.js";
import type { NamedFiles } from "./calls/named-files.js";
import type { RuleWatch } from "./rules/watch-state.js";
import type { TurnReview } from "./verify/state.js";
import type { KeptFile, TestsBefore } from "./weakening/kept-file.js";

/** Names one tool call. */
export interface CallRef {
  session: string;
  id: string;
}

/** An agent that delegated, and its session. */
export interface Caller {
  session: string;
  agent: string;
  /** The user delegated, through one of iDumb's commands, so the agent's limits do not pass down. */
  isUsers?: boolean;
}

/** A tool call that was let through and has not ended. */
export interface OpenCall {
  id: string;
  agent: string;
  use: ToolUse;
  startedAt: number;
  /** How the loop, confusion and drift signals see it. The user's own calls are not watched. */
  watched: (WatchedCall & { key: string; mayWrite: boolean }) | undefined;
  /** Set when it runs a test, a build, a type check or a linter. */
  check?: CheckRun | undefined;
  /** The required commands that have passed if it exits with 0. */
  proves?: ProvenRun[] | undefined;
  /** What the user is being asked about it, until they answer. */
  question?: { code: Code; reason: string } | undefined;
  /** Set when its result may hold lines of files that a rule keeps private. */
  sweep?: Sweep | undefined;
  /** An agent edited a file while this command ran, so it proves nothing of the files. */
  isOvertaken?: boolean;
  /** The files that it changes are being found out. */
  isTracked: boolean;
  /** Set when its changes go into the session's record: the files that it names and that the tracker does not follow. */
  namedFiles?: NamedFiles | undefined;
  /** Set when its changes are to be held to the user's rules. */
  ruleWatch?: RuleWatch | undefined;
  /** Set when what it does to the tests is to be recorded. */
  testsBefore?: TestsBefore | undefined;
  /** The tasks as they were, when the call could edit TODO.md. */
  todoBefore: TodoSnapshot | undefined;
}

/**
 * All that iDumb remembers of a session between two entries, as plain JSON. It can vanish at any time, so what must
 * outlast the process is in the session's record on disk, and the rest can be learned again from the host.
 */
export interface SessionState {
  id: string;
  /** Null for a top-level session, and undefined until it is known. */
  parent?: string | null;
  /** It is no fork, or has been given the anchors of its origin. */
  isOriginKnown?: boolean;
  /** The agent of the latest request. */
  agent?: string | undefined;
  /** Who last delegated to this session. When it was resumed, that need not be its parent. */
  caller?: Caller | undefined;

  /** When a call of this top-level session, or of a subagent, last changed a test or a check's settings. */
  testsChangedAt?: number;
  /** The uncommitted tests as the latest call found them, so that the next need not read them again. */
  keptTests?: KeptFile[];
  /** The latest turn: when it began, and what was done about its replies. */
  review?: TurnReview | undefined;
  /** Only a top-level session has these two. `spending` is undefined until a budget needs it. */
  turnBudget?: TurnBudget;
  spending?: SessionSpending | undefined;
  /** The latest report of usage, which a host may repeat. */
  lastUsage?: { id: string; tokens: number };

  openCalls: OpenCall[];
  /** The calls since the last message or compaction. */
  callHistory: CallHistory;
  usedTools: boolean;

  /** The style of the latest request. `key` names all that makes it worth looking up again. */
  style?: { key: string; chosen: Style | undefined };
  /** The block of the system prompt, which keeps it stable where nothing can be stored. */
  block?: FrozenBlock | undefined;
  /** The user's words for the current summary and budget, which `key` names. */
  words?: { key: string; text: string };
  /** The size of the context when pruning was last tried, or 0 while the context is not overloaded. */
  prunedAtTokens: number;

  /** The next receipt covers what is recorded from this time on, in milliseconds since 1970. */
  receiptFrom?: number;
  /** Text for the user that waits for the end of the turn, when showing it costs no request. */
  waitingAnswers: string[];
  /** What an earlier process left open has been closed. */
  isRecovered: boolean;
}

export function newSessionState(id: string): SessionState {
  return {
    id,
    openCalls: [],
    callHistory: newCallHistory(),
    usedTools: false,
    prunedAtTokens: 0,
    receiptFrom: Date.now(),
    waitingAnswers: [],
    isRecovered: false,
  };
}
