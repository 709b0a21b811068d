// The exports that take a call as OpenCode 1 spells it. No other file of this package names a host's tools.
import { resolve } from "node:path";
import type { Cut, FileWrite, Refusal, Settings, ToolUse } from "@idumb/core";
import { type Contradiction, hearMessage, newHeardInstructions } from "./contradiction/index.js";
import { type Call, type Place, readToolUse } from "./gate/call.js";
import {
  judgeActiveTask,
  judgeAnchorRules,
  judgeDestruction,
  judgeOwnFiles,
  judgeRoles,
  type Situation,
} from "./gate/judge.js";
import { type ConversationItem, planCuts } from "./pruning/index.js";
import type { Span } from "./pruning/item.js";
import {
  type CallResult,
  type Finding,
  judgeRepetition,
  newCallHistory,
  noteCall,
  noteLoopRefusal,
  noteResult,
  type WatchedCall,
} from "./signals/index.js";

const PATCH_HEADER = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/gm;
const TOOLS_WITH_INSTRUCTIONS: readonly string[] = ["skill", "question", "todowrite"];

type Args = Record<string, unknown>;

/** @deprecated Use `WatchedCall`. */
export type SeenCall = { tool: string; args: Args; paths: string[]; sleeps: boolean };

/** @deprecated Use `ConversationItem`. */
export type Item = { id: string; text: string; turn: number; step: number } & (
  | { kind: "tool"; tool: string; args: Args; isFailure: boolean }
  | { kind: "user"; pasted: Span[] }
);

/** @deprecated Use `readToolUse`. */
export function readCall(tool: string, args: Args, place: Place, gate: Settings["gate"]): Call | undefined {
  return readToolUse(toToolUse(tool, args, place.cwd), place, gate);
}

/** @deprecated Use `judgeAnchorRules`, `judgeOwnFiles`, `judgeRoles`, `judgeDestruction` and `judgeActiveTask`. */
export function judgeCall(given: Call, situation: Situation): Refusal | undefined {
  const call = { isDelegation: given.tool === "task", ...given };

  return (
    judgeAnchorRules(call, situation) ??
    judgeOwnFiles(call, situation) ??
    judgeRoles(call, situation) ??
    judgeDestruction(call, situation) ??
    judgeActiveTask(call, situation)
  );
}

/** @deprecated Use `planCuts`. */
export function planPruning(items: readonly Item[], made: readonly Cut[], currentTurn: number): Cut[] {
  const convert = (item: Item): ConversationItem =>
    item.kind === "tool" ? { ...item, use: toToolUse(item.tool, item.args) } : item;

  return planCuts(items.map(convert), made, currentTurn);
}

/** @deprecated Use `newCallHistory`, with `noteCall`, `judgeRepetition`, `noteLoopRefusal` and `noteResult`. */
export class CallWatch {
  private readonly history = newCallHistory();

  before(seen: SeenCall): { key: string; isRepeat: boolean; refusal?: Refusal; isHopeless: boolean } {
    const call = toWatchedCall(seen);
    const noted = noteCall(this.history, call);

    const refusal = judgeRepetition(this.history, call);
    if (!refusal) return { ...noted, isHopeless: false };

    return { ...noted, refusal, isHopeless: noteLoopRefusal(this.history).shouldEndTurn };
  }

  after(seen: SeenCall, result: CallResult): Finding[] {
    return noteResult(this.history, toWatchedCall(seen), result);
  }
}

/** @deprecated Use `newHeardInstructions` and `hearMessage`. */
export class Instructions {
  private readonly heard = newHeardInstructions();

  hear(sentences: readonly string[], anchors: readonly string[]): Contradiction | undefined {
    return hearMessage(this.heard, sentences, anchors);
  }
}

function toWatchedCall({ tool, args, paths, sleeps }: SeenCall): WatchedCall {
  return { use: toToolUse(tool, args), paths, sleeps };
}

/** Paths stay as they were written, since not every caller knows the folder. `readToolUse` resolves them. */
function toToolUse(tool: string, input: Args, cwd = "."): ToolUse {
  const call = { tool, input };
  const text = (name: string): string => (typeof input[name] === "string" ? input[name] : "");
  const paths = (name: string): string[] => (text(name) ? [text(name)] : []);
  const count = (name: string): number | undefined => Number(input[name]) || undefined;

  switch (tool) {
    case "bash":
      return { ...call, kind: "shell", command: text("command"), cwd: text("workdir"), background: false };
    case "edit":
    case "write":
      return { ...call, kind: "write", changes: [{ path: text("filePath"), isSeenByHost: true }] };
    case "apply_patch":
      return { ...call, kind: "write", changes: patchedFiles(text("patchText"), cwd) };
    case "read":
      return { ...call, kind: "read", paths: paths("filePath"), offset: count("offset"), limit: count("limit") };
    case "grep":
    case "glob":
      return { ...call, kind: "search", pattern: text("pattern"), paths: paths("path") };
    case "task": {
      const agent = text("subagent_type");
      return { ...call, kind: "delegate", agent, description: text("description"), prompt: text("prompt") };
    }
    default:
      return { ...call, kind: "other", holdsInstructions: TOOLS_WITH_INSTRUCTIONS.includes(tool) };
  }
}

function patchedFiles(patch: string, cwd: string): FileWrite[] {
  return [...patch.matchAll(PATCH_HEADER)].map(([, verb, path = ""]) => ({
    path: resolve(cwd, path.trim()),
    isSeenByHost: verb !== "Move to",
  }));
}
