import type { ModelRequest } from "./model-request.js";
import type { Script } from "./script.js";

export interface TurnOptions {
  /** The session keeps this agent for later turns. */
  agent?: string;
  replies?: Script;
  /** The subagents' scripts, by prompt or by agent. */
  children?: Record<string, Script>;
  /** What the user answers when asked for permission. */
  approves?: boolean;
  /** Nobody is there to ask. */
  isUnattended?: boolean;
}

/** One turn of one session: its script, and what the model was sent in it. */
export class Turn {
  readonly requests: ModelRequest[] = [];
  /** The ids of the parts that hold this turn's tool results. */
  readonly parts: string[] = [];
  /** What the user was asked to permit. */
  readonly questions: string[] = [];
  readonly stopping = new AbortController();
  /** The provider's error, if one ended the turn. */
  error: string | undefined;

  constructor(
    readonly options: TurnOptions,
    /** All the subagents' turns under the same top-level turn, by the key of their script. */
    readonly children = new Map<string, Turn>(),
  ) {}

  get first(): ModelRequest {
    return found(this.requests[0], "The turn made no request.");
  }

  get last(): ModelRequest {
    return found(this.requests.at(-1), "The turn made no request.");
  }

  /** This turn's tool results, as the model last saw them. */
  get results(): string[] {
    return this.parts.flatMap((part) => this.last.resultsByPart.get(part) ?? []);
  }

  child(key: string): Turn {
    return found(this.children.get(key), `No subagent ran as ${key}.`);
  }

  startChild(agent: string, prompt: string): Turn {
    const scripts = this.options.children ?? {};
    const key = prompt in scripts ? prompt : agent;

    const turn = new Turn({ ...this.options, replies: scripts[key] ?? [] }, this.children);
    this.children.set(key, turn);
    return turn;
  }
}

export function found<T>(value: T | undefined, problem: string): T {
  if (value === undefined) throw new Error(problem);

  return value;
}
