import type { Shelves, Standing } from "@idumb/anchors";
import type { Delegation, Settings } from "@idumb/core";
import type { Outcome } from "@idumb/delegation";
import type { Call } from "@idumb/enforcement";
import type { Run } from "./features/delegation/runs.js";
import type { Deed } from "./features/work.js";
import type { Compaction } from "./host/messages.js";
import type { LiveSession } from "./host/sessions.js";
import type { Config, Message, Part, ToolDefinition, ToolResult } from "./host/types.js";

type Step<Result = void> = Result | Promise<Result>;

/** A chat request on its way to the model. Changes to `messages` are not stored, and must be made in place. */
export interface ChatRequest {
  session: LiveSession;
  agent: string;
  /** The id of the user message that it answers. */
  asked: string;
  messages: Message[];
  compaction: Compaction | undefined;
}

/** Text for iDumb's block in the system prompt. The block is rebuilt only when a key changes. */
export interface Section {
  key: string;
  /** A function is called only when the block is rebuilt. */
  text: string | (() => Promise<string>);
}

export interface SlashCall {
  session: LiveSession;
  name: string;
  args: string;
  /** The message that the host is about to send. */
  parts: Partial<Part>[];
}

export interface ToolCall {
  session: LiveSession;
  agent: string;
  tool: string;
  /** The call's id, or its part's id when a `subtask` command made it. */
  id: string;
  /** One of iDumb's own commands made it, so it speaks for the user and not for the agent. */
  isUsers: boolean;
  /** As they were when the call began. */
  settings: Settings;
  /** Changes are stored, and must be made in place. */
  args: Record<string, unknown>;
  /** What the call would do, worked out once. Undefined for a tool that is not known to write. */
  read(): Call | undefined;
  /** The anchors that the session sees, read once. A file that cannot be read is reported, and costs only its own. */
  shelves(): Promise<Shelves>;
}

/**
 * One feature's answers to the host's hooks. Any may throw: the fault is reported, and the turn goes on.
 * One that comes with every request or call, and seldom has work, should find that out before it makes a promise.
 */
export interface Feature {
  name: string;
  tools?: Record<string, ToolDefinition>;
  configure?(config: Config): Step;
  /** No turn waits for this or the next three. For the host's other events, see `Runtime.listeners`. */
  onCreated?(session: LiveSession): unknown;
  /** A model has begun to answer, for the first time. It goes on meanwhile, so a little work now delays nothing. */
  onFirstAnswer?(session: LiveSession): unknown;
  /** The model has ended its turn with a reply. It can come more than once for one reply. */
  onReplied?(session: LiveSession): unknown;
  /** It can come more than once for one turn. */
  onIdle?(session: LiveSession): unknown;
  /** Throws `Answered` to keep the command from the model. */
  onCommand?(call: SlashCall): Step;
  /** A user message that is about to be stored. What is added to it stays for good. */
  onMessage?(session: LiveSession, message: Message): Step;
  onRequest?(request: ChatRequest): Step;
  section?(request: ChatRequest): Step<Section | undefined>;
  /** The system prompt of a chat request, after `onRequest`. */
  onSystem?(session: LiveSession, system: string[]): Step;
  /** What any request, a title's too, passes on to the provider. */
  onProviderOptions?(options: Record<string, unknown>): Step;
  /** Throws `Stopped`, by way of `enforce`, to keep the tool from running. */
  beforeTool?(call: ToolCall): Step;
  /** Changes to the result are stored. */
  afterTool?(call: ToolCall, result: ToolResult): Step;
  /** A call failed or was refused, so `afterTool` does not come. */
  onToolError?(call: ToolCall, part: Part): Step;
  /** Whether the feature needs `onDeed` for a call that may write. */
  wantsDeed?(call: ToolCall): Step<boolean>;
  onDeed?(call: ToolCall, deed: Deed): Step;
  /** Another agent for a `task` call. */
  route?(call: ToolCall): Step<string | undefined>;
  onDelegation?(run: Run, call: ToolCall): Step;
  /** Judges a child's valid answer. Text goes back to the child, and an outcome replaces this one. */
  reviewReturn?(run: Run, outcome: Outcome): Step<Outcome | string | undefined>;
  /** A delegation has ended, however. Text is added to the parent's result. */
  onReturn?(run: Run, outcome: Outcome): Step<string | undefined>;
  /** A delegation was cut off with an earlier process. */
  onOrphan?(record: Delegation, outcome: Outcome): Step;
  /** What the feature knows that a compaction should keep. */
  standing?(session: LiveSession): Step<Partial<Standing>>;
  onCompacting?(session: LiveSession, context: string[]): Step;
  /** A finished piece of the model's text. Changes are stored. */
  onText?(session: LiveSession, output: { text: string }, isSummary: boolean): Step;
  dispose?(): Step;
}
