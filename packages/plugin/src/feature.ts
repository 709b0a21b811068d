import type { Standing } from "@idumb/anchors";
import type { Compaction } from "./host/messages.js";
import type { LiveSession } from "./host/sessions.js";
import type { Config, HostEvent, Message, Part, ToolDefinition } from "./host/types.js";

type Step<Result = void> = Result | Promise<Result>;

/** A chat request on its way to the model. Changes to `messages` are not stored, and must be made in place. */
export interface ChatRequest {
  session: LiveSession;
  agent: string;
  messages: Message[];
  compaction: Compaction | undefined;
}

/** Text for iDumb's block in the system prompt. The block is rebuilt only when a key changes. */
export interface Section {
  key: string;
  text: string;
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
  /** Changes are stored, and must be made in place. */
  args: Record<string, unknown>;
}

/** One feature's answers to the host's hooks. Any may throw: the fault is reported, and the turn goes on. */
export interface Feature {
  name: string;
  tools?: Record<string, ToolDefinition>;
  configure?(config: Config): Step;
  onEvent?(event: HostEvent): Step;
  /** Throws `Answered` to keep the command from the model. */
  onCommand?(call: SlashCall): Step;
  /** A user message that is about to be stored. What is added to it stays for good. */
  onMessage?(session: LiveSession, message: Message): Step;
  onRequest?(request: ChatRequest): Step;
  section?(request: ChatRequest): Step<Section | undefined>;
  /** The system prompt of a chat request, after `onRequest`. */
  onSystem?(session: LiveSession, system: string[]): Step;
  /** Throws `Stopped`, by way of `enforce`, to keep the tool from running. */
  beforeTool?(call: ToolCall): Step;
  /** What the feature knows that a compaction should keep. */
  standing?(session: LiveSession): Step<Partial<Standing>>;
  onCompacting?(session: LiveSession, context: string[]): Step;
  /** A finished piece of the model's text. Changes are stored. */
  onText?(session: LiveSession, output: { text: string }, isSummary: boolean): Step;
  dispose?(): Step;
}
