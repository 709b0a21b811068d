// What @idumb/plugin has released. Each line must go on compiling: see ../README.md.

import type { Checkpoint, Store, Workspace } from "@idumb/core";
import * as now from "@idumb/plugin";
import type { Holds, IsCompatible } from "./compatible.js";

export const isLeanProject: (root: string) => boolean = now.isLeanProject;
export const localTime: (date: Date) => string = now.localTime;
export const findAll: (context: Context) => Promise<Finding[]> = now.findAll;
export const GROUPS: readonly Group[] = now.GROUPS;
export const checkedValue: (arg1: Option, value: string | undefined) => string = now.checkedValue;
export const Input: new (
  values: Record<string, string | string[] | boolean | undefined>,
) => {
  text: <T extends string = string>(name: string) => T | undefined;
  list: (name: string) => string[];
  has: (name: string) => boolean;
} = now.Input;
export const HEARTBEAT_PATH: ".idumb/loaded.json" = now.HEARTBEAT_PATH;
export const heartbeatOf: (arg1: Workspace) => Store<Heartbeat> = now.heartbeatOf;
export const configSearch: (cwd: string, root?: string) => ConfigSearch = now.configSearch;
export const globalConfigFolder: () => string = now.globalConfigFolder;
export const isHostFlagSet: (name: string) => boolean = now.isHostFlagSet;
export const server: (
  input: PluginInput,
  arg2?: {
    skillsFolder?: string;
  },
) => Promise<Hooks> = now.server;
export const tui: (api: TuiApi, solid: Solid) => void = now.tui;

export type Types = [
  Holds<IsCompatible<Context, now.Context>>,
  Holds<IsCompatible<Outcome, now.Outcome>>,
  Holds<IsCompatible<Command, now.Command>>,
  Holds<IsCompatible<Group, now.Group>>,
  Holds<IsCompatible<Option, now.Option>>,
  Holds<IsCompatible<Solid, now.Solid>>,
  Holds<IsCompatible<TuiApi, now.TuiApi>>,
];

interface Context {
  workspace: Workspace;
  door: "cli" | "slash" | "tool";
  lineage: readonly string[];
  signal?: AbortSignal;
  onProgress?: ((line: string) => void) | undefined;
  hasAgent?: (name: string) => boolean;
  timeline?: Timeline | undefined;
}
interface Outcome {
  text: string;
  data?: unknown;
  isFinding?: boolean;
  delegate?: {
    agent: string;
    description: string;
    prompt: string;
  };
}
interface Command {
  name: string;
  help: string;
  args?: Argument[];
  options?: Option[];
  fallback?: "empty" | "text";
  run: (input: now.Input, context: Context) => Promise<Outcome>;
}
interface Group {
  name: string;
  help: string;
  slash: boolean | "alias";
  cli?: false;
  commands: Command[];
}
interface Option {
  name: string;
  help: string;
  value?: string;
  choices?: readonly string[];
  repeats?: boolean;
  only?: "slash";
}
interface Solid {
  createSignal: <T>(
    value: T,
    options: {
      equals: (a: T, b: T) => boolean;
    },
  ) => [() => T, (value: T) => void];
  createEffect: (effect: () => void) => void;
  onCleanup: (cleanup: () => void) => void;
  createElement: (tag: "box" | "text" | "b") => object;
  setProp: (element: object, name: string, value: unknown) => void;
  insert: (parent: object, content: unknown) => void;
}
interface TuiApi {
  state: {
    path: {
      directory: string;
      worktree: string;
    };
    session: {
      get: (id: string) =>
        | {
            parentID?: string;
          }
        | undefined;
    };
  };
  route: {
    current: {
      params?: {
        sessionID?: string;
      };
    };
  };
  theme: {
    current: Record<Tone, unknown>;
  };
  event: {
    on: (type: string, listener: () => void) => () => void;
  };
  slots: {
    register: (plugin: {
      order: number;
      slots: {
        sidebar_content: (
          context: unknown,
          props: {
            session_id: string;
          },
        ) => unknown;
      };
    }) => void;
  };
  keymap: {
    registerLayer: (layer: {
      commands: {
        namespace: "palette";
        name: string;
        title: string;
        category: string;
        run: () => void;
      }[];
    }) => void;
  };
  ui: {
    toast: (toast: { title: string; message: string; variant: "info" | "success" | "error" }) => void;
    dialog: {
      replace: (render: () => unknown) => void;
      clear: () => void;
    };
    DialogSelect: <T>(props: {
      title: string;
      options: Choice<T>[];
      current: T | undefined;
      onSelect: (choice: Choice<T>) => void;
    }) => unknown;
    DialogConfirm: (props: { title: string; message: string; onConfirm: () => void }) => unknown;
  };
  client: {
    session: {
      command: (input: { sessionID: string; command: string; arguments: string }) => Promise<unknown>;
    };
  };
}
interface Timeline {
  mark: (label: string) => Promise<Checkpoint | undefined>;
  rewind: (checkpoint: Checkpoint, isConversationOnly: boolean) => Promise<string>;
}
interface Finding {
  code: string;
  message: string;
  fix: string;
  key?: string;
}
interface Argument {
  name: string;
  help: string;
  optional?: boolean;
  text?: boolean;
  fits?: RegExp;
}
type Heartbeat = {
  [Key in "at" | "codeReadAt" | "configReadAt" | "from"]?: string | undefined;
};
type ConfigSearch = {
  upward: string[];
  folders: string[];
};
interface PluginInput {
  client: unknown;
  directory: string;
  worktree: string;
}
interface Hooks {
  config: (config: Config) => Promise<void>;
  event: (input: { event: HostEvent }) => Promise<void>;
  dispose: () => Promise<void>;
  tool: Record<string, ToolDefinition>;
  "chat.message": (
    input: {
      sessionID: string;
    },
    output: {
      message: MessageInfo;
      parts: Part[];
    },
  ) => Promise<void>;
  "chat.params": (
    input: {
      sessionID: string;
    },
    output: {
      options: Record<string, unknown>;
    },
  ) => Promise<void>;
  "command.execute.before": (
    input: {
      command: string;
      sessionID: string;
      arguments: string;
    },
    output: {
      parts: Partial<Part>[];
    },
  ) => Promise<void>;
  "tool.definition": (
    input: {
      toolID: string;
    },
    output: {
      jsonSchema?: object;
    },
  ) => Promise<void>;
  "tool.execute.before": (
    input: ToolInput,
    output: {
      args: Record<string, unknown> | undefined;
    },
  ) => Promise<void>;
  "tool.execute.after": (input: ToolInput, output: ToolResult | undefined) => Promise<void>;
  "experimental.chat.messages.transform": (
    input: object,
    output: {
      messages: Message[];
    },
  ) => Promise<void>;
  "experimental.chat.system.transform": (
    input: {
      sessionID?: string;
      model?: {
        limit?: ModelLimit;
      };
    },
    output: {
      system: string[];
    },
  ) => Promise<void>;
  "experimental.session.compacting": (
    input: {
      sessionID: string;
    },
    output: {
      context: string[];
    },
  ) => Promise<void>;
  "experimental.text.complete": (
    input: {
      sessionID: string;
      messageID: string;
    },
    output: {
      text: string;
    },
  ) => Promise<void>;
}
type Tone = "text" | "textMuted" | "warning";
interface Choice<T> {
  title: string;
  value: T;
  description?: string;
  footer?: string;
}
interface Config {
  agent?: Record<string, AgentConfig | undefined>;
  command?: Record<
    string,
    {
      template: string;
      description?: string;
      agent?: string;
    }
  >;
  permission?: Permissions;
  skills?: {
    paths?: string[];
  };
  [key: string]: unknown;
}
interface HostEvent {
  type: string;
  properties: {
    sessionID?: string;
    [key: string]: unknown;
  };
}
interface ToolDefinition {
  description: string;
  args: object;
  readonly jsonSchema: object;
  execute: (args: unknown, context: ToolContext) => Promise<string>;
}
interface MessageInfo {
  id: string;
  sessionID: string;
  role: "user" | "assistant";
  agent: string;
  parentID?: string;
  model?: ModelRef;
  summary?: unknown;
  finish?: string;
  error?: {
    name: string;
    data?: {
      message?: string;
    };
  };
  tokens?: {
    input: number;
    output: number;
    total?: number;
    cache: {
      read: number;
      write: number;
    };
  };
  time: {
    created: number;
    completed?: number;
  };
}
interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  ignored?: boolean;
  metadata?: Record<string, unknown>;
  tool?: string;
  callID?: string;
  state?: ToolState;
  [key: string]: unknown;
}
interface ToolInput {
  tool: string;
  sessionID: string;
  callID: string;
}
interface ToolResult {
  output?: string;
  content?: {
    type: string;
    text?: string;
  }[];
  metadata?: Record<string, unknown>;
}
interface Message {
  info: MessageInfo;
  parts: Part[];
}
interface ModelLimit {
  context: number;
  input?: number;
  output: number;
}
interface AgentConfig {
  description?: string;
  mode?: "primary" | "subagent" | "all";
  prompt?: string;
  hidden?: boolean;
  disable?: boolean;
  permission?: Permissions;
  options?: Record<string, unknown>;
  [key: string]: unknown;
}
type Permissions = Record<string, Action | Record<string, Action>>;
interface ToolContext {
  sessionID: string;
  agent: string;
  abort: AbortSignal;
  ask: (request: { permission: string; patterns: string[]; always: string[]; metadata: object }) => Promise<void>;
}
interface ModelRef {
  providerID: string;
  modelID: string;
  variant?: string | undefined;
}
interface ToolState {
  status: "pending" | "running" | "completed" | "error";
  input: Record<string, unknown>;
  output?: string;
  error?: string;
  title?: string;
  metadata?: Record<string, unknown>;
  time?: {
    start: number;
    end?: number;
    compacted?: number;
  };
}
type Action = "allow" | "ask" | "deny";
