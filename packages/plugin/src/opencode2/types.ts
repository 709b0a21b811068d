/** The parts of OpenCode 2's plugin interface that iDumb uses, as the host really sends them. */

import type { JsonObject } from "@idumb/core";
import type { ModelLimit } from "../shared/tokens.js";

export interface ModelRef {
  id: string;
  providerID: string;
  variant?: string;
}

export interface Rule {
  action: string;
  resource: string;
  effect: "allow" | "ask" | "deny";
}

export interface AgentInfo {
  id: string;
  mode: "primary" | "subagent" | "all";
  hidden: boolean;
  description?: string;
  system?: string;
  model?: ModelRef;
  /** The host's defaults, the agent's own rules and the user's global ones, in one list. The last match wins. */
  permissions: Rule[];
  /** `body` holds the front matter that the host does not know. */
  request: { body: JsonObject };
}

export interface SessionInfo {
  id: string;
  parentID?: string;
  agent?: string;
  location?: { directory: string };
  /** The session that it was forked from. */
  fork?: { sessionID: string };
  outcome?: "succeeded" | "failed" | "interrupted";
  time: { busy?: number; idle?: number };
  /** Set after an undo, for as long as it can be taken back. */
  revert?: { files?: { file: string }[] };
}

export interface Content {
  type: string;
  text?: string;
}

/** A message of an outgoing request. A `tool` message has no id, and follows the message that made its call. */
export interface RequestMessage {
  id?: string;
  role: "user" | "assistant" | "tool" | "system";
  content: RequestPart[];
  /** A prompt and a compaction have it. A synthetic message never has. */
  metadata?: JsonObject;
}

export interface RequestPart extends Content {
  id?: string;
  name?: string;
  input?: unknown;
  result?: ResultValue;
}

export type ResultValue =
  | { type: "text"; value: string }
  | { type: "content"; value: Content[] }
  | { type: "error"; value: { error?: { message?: string } } }
  | { type: "json"; value: unknown };

/** A message as the host stores it. */
export interface StoredMessage {
  id: string;
  type: string;
  time: { created: number };
  text?: string;
  metadata?: JsonObject;
  content?: StoredPart[];
  /** `files` changed during this step. They are relative to the repository's root. */
  snapshot?: { files?: string[] };
  error?: { message: string };
}

export interface StoredPart extends Content {
  id?: string;
  name?: string;
  state?: { status: string; input: unknown; content?: Content[]; error?: { message: string }; metadata?: JsonObject };
}

export interface RequestEvent {
  sessionID: string;
  agent: string;
  model: ModelRef;
  system: { type: "text"; text: string }[];
  messages: RequestMessage[];
  tools: Record<string, { input: object } | undefined>;
}

export interface PromptEvent {
  sessionID: string;
  prompt: { text: string };
  metadata?: JsonObject;
  /** `steer` joins the running turn, and `queue` waits for its end. */
  delivery: "steer" | "queue";
}

export interface IdleEvent {
  sessionID: string;
  /** Work that still runs for this session or one under it. */
  background: readonly { sessionID: string }[];
}

export interface CallIdentity {
  sessionID: string;
  agent: string;
  messageID: string;
  id: string;
}

export interface ToolEvent extends CallIdentity {
  tool: string;
  input: unknown;
}

export interface ToolResult {
  content?: string | Content[];
  output?: unknown;
  metadata?: JsonObject;
}

export type ToolEndEvent = ToolEvent &
  ({ status: "completed"; result: ToolResult } | { status: "error"; error: { message: string } });

export interface ToolContext extends CallIdentity {
  signal: AbortSignal;
  progress(update: JsonObject): Promise<void>;
}

export type Execute = (input: unknown, context: ToolContext) => Promise<ToolResult>;

export interface ToolEditor {
  add(tool: { name: string; description: string; input: object; options: { codemode: false }; execute: Execute }): void;
  update(name: string, change: (tool: { execute: Execute }) => void): void;
}

export interface CommandCall {
  sessionID: string;
  prompt: { text: string };
}

export interface HostEvent {
  type: string;
  created: number;
  data: { sessionID?: string; [key: string]: unknown };
}

type Hook<Events> = <Name extends keyof Events>(
  name: Name,
  callback: (event: Events[Name]) => Promise<void> | void,
) => Promise<unknown>;
type Transform<Editor> = (change: (editor: Editor) => void) => Promise<unknown>;
type InSession<Input, Output> = (input: { sessionID: string } & Input) => Promise<Output>;

export interface PluginContext {
  /** `project.directory` is the repository's root or, outside git, `directory` again. */
  location: { directory: string; project: { directory: string } };
  agent: {
    list(): Promise<{ data: AgentInfo[] }>;
    transform: Transform<{ update(name: string, change: (agent: AgentInfo) => void): void }>;
  };
  model: { list(): Promise<{ data: (ModelRef & { limit: ModelLimit })[] }> };
  command: {
    transform: Transform<{
      add(command: { name: string; description: string; execute(call: CommandCall): Promise<void> }): void;
    }>;
  };
  skill: {
    transform: Transform<{
      add(skill: { id: string; name: string; description: string; path: string; content: string }): void;
    }>;
  };
  tool: {
    hook: Hook<{ "execute.before": ToolEvent; "execute.after": ToolEndEvent }>;
    transform: Transform<ToolEditor>;
  };
  permission: {
    hook: Hook<{ evaluate: { action: string; effect: Rule["effect"] } }>;
    assert: InSession<{ agent: string; action: string; resources: string[]; source: object }, void>;
  };
  session: {
    hook: Hook<{
      prompt: PromptEvent;
      context: RequestEvent;
      compaction: RequestEvent;
      "experimental.idle": IdleEvent;
      "http.response": { sessionID: string; kind: string; response: Response };
      retry: { sessionID: string; decision: { retry: boolean } };
    }>;
    create(input: { parentID: string; agent: string; title: string; model: ModelRef }): Promise<SessionInfo>;
    get: InSession<object, SessionInfo>;
    /** The messages since the last compaction, which is the first of them. */
    context: InSession<object, StoredMessage[]>;
    prompt: InSession<{ text: string; metadata?: JsonObject; delivery?: "queue" }, unknown>;
    synthetic: InSession<{ text: string; description?: string; resume?: boolean }, unknown>;
    interrupt: InSession<object, unknown>;
    wait: InSession<object, unknown>;
  };
  event: { subscribe(): AsyncIterable<HostEvent> };
  rpc: {
    register(
      definition: object,
      handlers: Record<string, (input: JsonObject) => Promise<object>>,
    ): Promise<{ events: { emit(name: string, data: object): Promise<void> } }>;
  };
}
