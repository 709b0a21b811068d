import type { JsonObject } from "@idumb/core";
import { block, type ModelRequest } from "./model-request.js";

export interface ScriptedCall {
  tool: string;
  input: JsonObject;
}

/** What the scripted model answers to one request. */
export interface Reply {
  text?: string;
  /** They run in parallel. */
  calls?: ScriptedCall[];
  /** The model sends its text, and then nothing more. */
  hangs?: boolean;
  /** The provider fails with this message. */
  error?: string;
  /** The context is full, so the host compacts it and asks the model again. */
  overflows?: boolean;
}

export type Responder = (request: ModelRequest) => string | Reply | Promise<string | Reply>;
export type Step = string | Reply | Responder;
/** One step for each request, or one function for all. After the last step the model says "ok". */
export type Script = readonly Step[] | Responder;

export async function play(script: Script, request: ModelRequest, index: number): Promise<Reply> {
  const step = typeof script === "function" ? script : (script[index] ?? "ok");
  const reply = typeof step === "function" ? await step(request) : step;

  return typeof reply === "string" ? { text: reply } : reply;
}

export function call(tool: string, input: JsonObject = {}): Reply {
  return { calls: [{ tool, input }] };
}

export function shell(command: string): Reply {
  return call("shell", { command });
}

export function write(path: string, content = "x"): Reply {
  return call("write", { path, content });
}

export function edit(path: string, from: string, to: string): Reply {
  return call("edit", { path, from, to });
}

export function delegate(agent: string, prompt: string, more: { resumes?: string; background?: true } = {}): Reply {
  return call("subagent", { agent, prompt, ...more });
}

export function parallel(...replies: Reply[]): Reply {
  return { calls: replies.flatMap((reply) => reply.calls ?? []) };
}

export function hang(text = ""): Reply {
  return { text, hangs: true };
}

export function overflow(reply: Reply = { text: "ok" }): Reply {
  return { ...reply, overflows: true };
}

/** A subagent's JSON return, with the id that it was told. `fields` replace those of a plain success. */
export function returns(fields: object = {}): Responder {
  return ({ messages }) => {
    const told = messages.flatMap(({ role, text }) => (role === "user" ? (text.match(/sess_\d+_\w+/g) ?? []) : []));
    const success = { status: "success", session_id: told.at(-1), summary: "It is done.", artifacts: [] };

    return JSON.stringify({ ...success, ...fields });
  };
}

/** A workflow agent that writes the artifact that it was told to, takes any further `steps`, and reports success. */
export function writesArtifact(content: string, ...steps: Step[]): Step[] {
  const pathIn = ({ conversation }: ModelRequest): string =>
    /\.opencode\/specs\/\S+\.md/.exec(block(conversation, "JOB"))?.[0] ?? "no path was given";

  return [
    (request) => write(pathIn(request), content),
    ...steps,
    (request) => returns({ artifacts: [{ type: "file", path: pathIn(request) }] })(request),
  ];
}
