/** The parts of OpenCode 1's plugin interface that iDumb uses, as the host really sends them. */

import type { ModelLimit, TokenUsage } from "../shared/tokens.js";

export interface ToolState {
  status: "pending" | "running" | "completed" | "error";
  input: Record<string, unknown>;
  output?: string;
  error?: string;
  title?: string;
  metadata?: Record<string, unknown>;
  time?: { start: number; end?: number; compacted?: number };
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  /** Sent to the model and hidden from the user. */
  synthetic?: boolean;
  /** Shown to the user and hidden from the model. */
  ignored?: boolean;
  metadata?: Record<string, unknown>;
  tool?: string;
  callID?: string;
  state?: ToolState;
  [key: string]: unknown;
}

export interface ModelRef {
  providerID: string;
  modelID: string;
  variant?: string | undefined;
}

export interface MessageInfo {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  agent: string;
  parentID?: string;
  model?: ModelRef;
  /** `true` on a compaction summary. A user message keeps something else here. */
  summary?: unknown;
  finish?: string;
  error?: { name: string; data?: { message?: string } };
  tokens?: TokenUsage;
  time: { created: number; completed?: number };
}

export interface Message {
  info: MessageInfo;
  parts: Part[];
}

export interface SessionInfo {
  id: string;
  parentID?: string;
  agent?: string;
  model?: { id: string; providerID: string; variant?: string };
  /** Set after `/undo`, for as long as `/redo` can take it back. */
  revert?: { messageID: string; partID?: string };
  metadata?: Record<string, unknown>;
}

export type Action = "allow" | "ask" | "deny";
export type Permissions = Record<string, Action | Record<string, Action>>;

export interface AgentConfig {
  description?: string;
  mode?: "primary" | "subagent" | "all";
  prompt?: string;
  hidden?: boolean;
  disable?: boolean;
  permission?: Permissions;
  options?: Record<string, unknown>;
  [key: string]: unknown;
}

export interface Config {
  agent?: Record<string, AgentConfig | undefined>;
  command?: Record<string, { template: string; description?: string; agent?: string }>;
  permission?: Permissions;
  skills?: { paths?: string[] };
  instructions?: string[];
  [key: string]: unknown;
}

export interface HostEvent {
  type: string;
  properties: { sessionID?: string; [key: string]: unknown };
}

export interface ToolContext {
  sessionID: string;
  agent: string;
  abort: AbortSignal;
  ask(request: { permission: string; patterns: string[]; always: string[]; metadata: object }): Promise<void>;
}

export interface ToolDefinition {
  description: string;
  args: object;
  /** Sent in place of the host's own, longer rendering of `args`. */
  readonly jsonSchema: object;
  execute(args: unknown, context: ToolContext): Promise<string>;
}

export interface PluginInput {
  client: unknown;
  directory: string;
  worktree: string;
}

export interface ToolInput {
  tool: string;
  sessionID: string;
  callID: string;
}

/** An MCP tool has `content` in place of `output`. */
export interface ToolResult {
  output?: string;
  content?: { type: string; text?: string; resource?: { text?: string } }[];
  metadata?: Record<string, unknown>;
}

export interface Hooks {
  config(config: Config): Promise<void>;
  event(input: { event: HostEvent }): Promise<void>;
  dispose(): Promise<void>;
  tool: Record<string, ToolDefinition>;
  "chat.message"(input: { sessionID: string }, output: { message: MessageInfo; parts: Part[] }): Promise<void>;
  "chat.params"(
    input: { sessionID: string; agent?: string },
    output: { options: Record<string, unknown> },
  ): Promise<void>;
  "command.execute.before"(
    input: { command: string; sessionID: string; arguments: string },
    output: { parts: Partial<Part>[] },
  ): Promise<void>;
  "tool.definition"(input: { toolID: string }, output: { jsonSchema?: object }): Promise<void>;
  "tool.execute.before"(input: ToolInput, output: { args: Record<string, unknown> | undefined }): Promise<void>;
  /** Comes after the permission prompt, and before the command starts. A terminal of the user's has no ids. */
  "shell.env"(input: { sessionID?: string; callID?: string }): Promise<void>;
  /** The output is undefined when a subtask has failed. */
  "tool.execute.after"(
    input: ToolInput & { args?: Record<string, unknown> },
    output: ToolResult | undefined,
  ): Promise<void>;
  "experimental.chat.messages.transform"(input: object, output: { messages: Message[] }): Promise<void>;
  "experimental.chat.system.transform"(
    input: { sessionID?: string; model?: { limit?: ModelLimit } },
    output: { system: string[] },
  ): Promise<void>;
  "experimental.session.compacting"(input: { sessionID: string }, output: { context: string[] }): Promise<void>;
  "experimental.text.complete"(
    input: { sessionID: string; messageID: string },
    output: { text: string },
  ): Promise<void>;
}
