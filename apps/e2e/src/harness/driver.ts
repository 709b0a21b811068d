import type { Started } from "./processes.js";
import type { ToolCall } from "./replies.js";
import type { ModelRequest, RequestReader } from "./request.js";

/** OpenCode's major version. */
export type HostVersion = 1 | 2;

export interface HostEvent {
  type: string;
  properties: Record<string, unknown>;
}

export type EventListener = (directory: string, event: HostEvent) => void;

export interface Toast {
  title?: string;
  message: string;
  variant: "info" | "success" | "warning" | "error";
}

export interface PermissionRequest {
  id: string;
  sessionID: string;
  /** The host's name for what is asked, such as `edit`. */
  permission: string;
  patterns: string[];
  metadata: Record<string, unknown>;
}

export type PermissionAnswer = "once" | "always" | "reject";

/** A message as the host stored it. */
export interface StoredMessage {
  id: string;
  /** "user" or "assistant". OpenCode 2 has more, such as "synthetic" and "compaction". */
  role: string;
  text: string;
  /** The host's own record. */
  record: unknown;
}

export interface SessionAddress {
  directory: string;
  id: string;
}

export interface MessageOptions {
  agent?: string;
  model?: string;
  /** More parts for the message, such as attached files. OpenCode 1 only. */
  parts?: object[];
  /** Attached files. OpenCode 2 only. */
  files?: { uri: string; name: string }[];
}

/** The error in which a turn ended, if it did. */
export type TurnError = string | undefined;

/** One `opencode serve` process. It opens any folder that a request names. */
export interface Server {
  readonly process: Started;
  api<T>(directory: string, method: string, route: string, body?: object): Promise<T>;
  /** Calls a route under the session's own. */
  sessionApi<T>(session: SessionAddress, method: string, route: string, body?: object): Promise<T>;
  createSession(directory: string): Promise<string>;
  /** The ids of the sessions that are at work in this folder. */
  busySessions(directory: string): Promise<string[]>;
  /** Resolves when the folder's MCP servers are connected. */
  mcpConnected(directory: string): Promise<void>;
  /** Stops the project's turns and unloads its plugins. */
  closeProject(root: string, directory: string): Promise<void>;
  answer(directory: string, prompt: PermissionRequest, answer: PermissionAnswer, message?: string): Promise<void>;

  /** These three resolve when the session is idle again. */
  say(session: SessionAddress, text: string, options: MessageOptions): Promise<TurnError>;
  command(session: SessionAddress, name: string, args: string, options: MessageOptions): Promise<TurnError>;
  compact(session: SessionAddress): Promise<TurnError>;

  abort(session: SessionAddress): Promise<void>;
  undo(session: SessionAddress, messageId: string): Promise<void>;
  redo(session: SessionAddress): Promise<void>;
  agentOf(session: SessionAddress): Promise<string | undefined>;
  children(session: SessionAddress): Promise<string[]>;
  messages(session: SessionAddress): Promise<StoredMessage[]>;
  summaries(session: SessionAddress): Promise<string[]>;
  notices(session: SessionAddress): Promise<string[]>;
  kill(): Promise<void>;
}

/** How a host and a model talk to each other. */
export interface Dialect extends RequestReader {
  /** Gives a script's call the host's tool name and arguments. */
  translate(call: ToolCall): { tool: string; args: object };
  /** Puts a summary in the form that the host accepts. */
  summary(text: string): string;
  /** Finds a workflow command's result in the parent's first request. */
  jobResult(request: ModelRequest): string;
}

/** All that differs between the versions of OpenCode. */
export interface Driver {
  readonly version: HostVersion;
  /** Both packages name their binary `opencode`, so each is found by its own path and never on the PATH. */
  readonly binary: string;
  /** Flags that keep the TUI and `run` in a process of their own. */
  readonly standaloneFlags: string[];
  readonly dialect: Dialect;
  /** Writes the global config, and returns the variables that this version needs. */
  prepareHome(home: string, deadEnd: string): NodeJS.ProcessEnv;
  /** Runs before the host opens a project. */
  prepareProject(root: string): void;
  /** Config keys that let subagents nest this deep. */
  nestingConfig(depth: number): object;
  startServer(cwd: string, env: NodeJS.ProcessEnv, listener: EventListener): Promise<Server>;
  toastIn(event: HostEvent): Toast | undefined;
  permissionIn(event: HostEvent): PermissionRequest | undefined;
}
