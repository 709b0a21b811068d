import { CONTEXT_TOKENS } from "./home.js";
import { block, type ModelRequest } from "./request.js";

export interface ShellOptions {
  workdir?: string;
  /** OpenCode 2 only. */
  background?: boolean;
}

export interface TaskOptions {
  description?: string;
  /** The id of a child session to continue. */
  resumes?: string;
  background?: boolean;
}

/** A call in no host's words. The host's dialect translates it when it is played. */
export type ToolCall =
  | { kind: "shell"; command: string; options: ShellOptions }
  | { kind: "read"; path: string }
  | { kind: "write"; path: string; content: string }
  | { kind: "edit"; path: string; oldString: string; newString: string }
  | { kind: "patch"; patchText: string }
  | ({ kind: "task"; agent: string; prompt: string } & TaskOptions)
  | { kind: "mcp"; server: string; tool: string; args: object }
  | { kind: "raw"; tool: string; args: object };

export interface Reply {
  text?: string;
  calls?: ToolCall[];
  /** The prompt size reported to the host. */
  tokens?: number;
  /** How many of those were cached, and how many of the reply's 10 tokens were reasoning. */
  cachedTokens?: number;
  reasoningTokens?: number;
  /** Sends the text, then leaves the stream open. */
  hang?: boolean;
  /** Sends these words again and again, as text or as reasoning, until the host hangs up. */
  endless?: { content: string } | { reasoning_content: string };
  /** Fails with this HTTP status. The host retries 429 and 5xx, and each retry takes a reply. */
  status?: number;
  /** How long a failure asks the host to wait. */
  retryAfterSeconds?: number;
  /** Sends each call's arguments in pieces, over this time. */
  argumentSeconds?: number;
}

/** `index` counts the requests that this script has answered for the session. */
export type Responder = (request: ModelRequest, index: number) => string | Reply | Promise<string | Reply>;
export type Step = string | Reply | Responder;
/** One step for each request, or one function for all. */
export type Script = readonly Step[] | Responder;

export const EMPTY_SUMMARY = "Some work was done.";

/** A call that is sent as it is: for a plugin's tool, or for one that only one host has. */
export function call(tool: string, args: object = {}): Reply {
  return { calls: [{ kind: "raw", tool, args }] };
}

export function bash(command: string, options: ShellOptions = {}): Reply {
  // `commands.map(bash)` passes an index here, which spreads to nothing.
  return { calls: [{ kind: "shell", command, options: { ...options } }] };
}

export function read(path: string): Reply {
  return { calls: [{ kind: "read", path }] };
}

export function write(path: string, content = "x"): Reply {
  return { calls: [{ kind: "write", path, content }] };
}

export function edit(path: string, oldString: string, newString: string): Reply {
  return { calls: [{ kind: "edit", path, oldString, newString }] };
}

/** Takes the lines between "Begin Patch" and "End Patch". Only PATCH_MODEL is offered this tool. */
export function patch(...lines: string[]): Reply {
  return { calls: [{ kind: "patch", patchText: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") }] };
}

export function task(agent: string, prompt: string, options: TaskOptions = {}): Reply {
  return { calls: [{ kind: "task", agent, prompt, description: "Delegated work", ...options }] };
}

/** A tool of an MCP server. On OpenCode 2 it is called from inside `execute`. */
export function mcp(server: string, tool: string, args: object = {}): Reply {
  return { calls: [{ kind: "mcp", server, tool, args }] };
}

/** Several calls in one model message. */
export function parallel(...replies: Reply[]): Reply {
  return { calls: replies.flatMap((reply) => reply.calls ?? []) };
}

export function hang(text = ""): Reply {
  return { text, hang: true };
}

export function httpError(status: number): Reply {
  return { status };
}

/**
 * Reports a full context. The host compacts and goes on, which takes one more reply. OpenCode 2 compacts only when it
 * has another request to make, so the default is a call and not a last word.
 */
export function overflow(reply: string | Reply = bash("true")): Reply {
  return { ...toReply(reply), tokens: CONTEXT_TOKENS - 1000 };
}

function toReply(reply: string | Reply): Reply {
  return typeof reply === "string" ? { text: reply } : reply;
}

export async function play(script: Script, request: ModelRequest, index: number): Promise<Reply> {
  const step = typeof script === "function" ? script : script[index];
  if (step === undefined) {
    const last = request.messages.at(-1);
    throw new Error(
      `The script ran out after ${index} replies. Last message (${last?.role}): ${last?.text.slice(0, 500)}`,
    );
  }
  return toReply(typeof step === "function" ? await step(request, index) : step);
}

/** A subagent's JSON return, with the id that it was told. `fields` replace those of a plain success. */
export function returns(fields: object = {}): Responder {
  return (request) => {
    const told = request.messages
      .filter(({ role }) => role === "user")
      .flatMap(({ text }) => text.match(/sess_\d+_\w+/g) ?? []);
    return JSON.stringify({
      status: "success",
      session_id: told.at(-1),
      summary: "It is done.",
      artifacts: [],
      ...fields,
    });
  };
}

/** The artifact that a workflow command told the child to write. */
function artifactPathIn(request: ModelRequest): string {
  return /\.opencode\/specs\/\S+\.md/.exec(block(request.conversation, "JOB"))?.[0] ?? "no path was given";
}

/** A workflow agent that writes its artifact, takes any further `steps`, and reports success. */
export function writesArtifact(content: string, ...steps: Step[]): Step[] {
  return [
    (request) => write(artifactPathIn(request), content),
    ...steps,
    (request, index) => returns({ artifacts: [{ type: "file", path: artifactPathIn(request) }] })(request, index),
  ];
}
