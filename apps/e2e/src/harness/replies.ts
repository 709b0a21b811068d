import { CONTEXT_TOKENS } from "./home.js";
import { block, type ModelRequest } from "./request.js";

export interface Reply {
  text?: string;
  calls?: { tool: string; args: object }[];
  /** The prompt size reported to the host. */
  tokens?: number;
  /** Sends the text, then leaves the stream open. */
  hang?: boolean;
  /** Fails with this HTTP status. The host retries 429 and 5xx, and each retry takes a reply. */
  status?: number;
}

/** `index` counts the requests that this script has answered for the session. */
export type Responder = (request: ModelRequest, index: number) => string | Reply | Promise<string | Reply>;
export type Step = string | Reply | Responder;
/** One step for each request, or one function for all. */
export type Script = readonly Step[] | Responder;

export const EMPTY_SUMMARY = "Some work was done.";

export function call(tool: string, args: object = {}): Reply {
  return { calls: [{ tool, args }] };
}

export function bash(command: string): Reply {
  return call("bash", { command, description: "Run a command" });
}

export function write(filePath: string, content = "x"): Reply {
  return call("write", { filePath, content });
}

export function task(agent: string, prompt: string, more: object = {}): Reply {
  return call("task", { subagent_type: agent, description: "Delegated work", prompt, ...more });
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

/** Reports a full context. The host compacts, then asks the model to continue, which takes one more reply. */
export function overflow(reply: string | Reply = "ok"): Reply {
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
