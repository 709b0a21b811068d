import type { Message as EngineMessage, Part as EnginePart } from "@idumb/engine";
import { isTyped } from "./messages.js";
import { toToolUse } from "./tool-use.js";
import type { Message, Part } from "./types.js";

/** A message as the engine reads it. */
export function toEngineMessage({ info, parts }: Message, cwd: string): EngineMessage {
  return {
    id: info.id,
    role: info.summary === true ? "summary" : info.role,
    at: info.time.created,
    parts: parts.flatMap((part) => toEnginePart(part, info.role === "user", cwd) ?? []),
  };
}

function toEnginePart(part: Part, isFromUser: boolean, cwd: string): EnginePart | undefined {
  const { id, tool, state } = part;

  if (part.type === "text" && !part.ignored) {
    return { id, text: part.text ?? "", kind: isFromUser && isTyped(part) ? "typed" : "text" };
  }
  if (!tool || !state) return undefined;

  const isFailure = state.status === "error" || (tool === "bash" && state.metadata?.exit !== 0);
  const text = (state.status === "error" ? state.error : state.output) ?? "";
  return { id, text, kind: "result", use: toToolUse(tool, state.input, cwd), isFailure };
}

/** A copy of a part with other text, output or error. */
export function withText(part: Part, text: string): Part {
  const { state } = part;
  if (!state) return { ...part, text };

  return { ...part, state: state.status === "error" ? { ...state, error: text } : { ...state, output: text } };
}
