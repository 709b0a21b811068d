import type { Dialect, PermissionAnswer, PermissionRequest } from "./driver.js";
import type { Script } from "./replies.js";
import type { ModelRequest } from "./request.js";

export interface Scripts {
  /** The top-level session's replies. Without them, the model always says "ok". */
  replies?: Script;
  /** Subagents' replies at any depth, by agent name or else by a piece of the prompt. Each child starts at step one. */
  children?: Record<string, Script>;
  /** The summariser's replies. Without them, it drops everything. */
  summary?: Script;
  /** The answer to permission prompts; "wait" leaves them to `project.answer`. Without it, a prompt fails the turn. */
  permission?: PermissionAnswer | "wait";
}

/** What one session and the model said to each other during a turn. */
export class Exchange {
  /** Chat requests only. */
  readonly requests: ModelRequest[] = [];
  readonly callIds: string[] = [];

  get first(): ModelRequest {
    return this.requestAt(0);
  }

  get last(): ModelRequest {
    return this.requestAt(-1);
  }

  /** The result of each call as the model first saw it, in call order. Results it never saw are left out. */
  get results(): string[] {
    const messages = this.requests.flatMap((request) => request.messages);
    return this.callIds.flatMap((id) => messages.find((message) => message.callId === id)?.text ?? []);
  }

  private requestAt(index: number): ModelRequest {
    const request = this.requests.at(index);
    if (!request) throw new Error("The model got no chat request in this turn.");
    return request;
  }
}

/** One message, command or compaction, and all that followed. It fills up while the host works. */
export class Turn extends Exchange {
  readonly compactions: ModelRequest[] = [];
  readonly permissions: PermissionRequest[] = [];
  /** By session id, in order of first request. */
  readonly children = new Map<string, { key: string; exchange: Exchange }>();
  /** The host's error, if the turn ended in one. */
  error: string | undefined;
  finished = false;
  /** Rejects as soon as a script fails. */
  done: Promise<Turn> = Promise.resolve(this);
  fail: (error: unknown) => void = () => {};

  constructor(
    readonly prompt: string,
    readonly scripts: Scripts,
    private readonly dialect: Dialect,
  ) {
    super();
  }

  /** What the parent was told of the subagent that /research, /plan, /implement or /errors ran. */
  get jobResult(): string {
    return this.dialect.jobResult(this.first);
  }

  /** The first child that played the script under `key`. */
  child(key: string): Exchange {
    const child = [...this.children.values()].find((candidate) => candidate.key === key);
    if (!child) throw new Error(`No child session played the script "${key}".`);
    return child.exchange;
  }

  follow(work: Promise<string | undefined>): void {
    this.done = new Promise<Turn>((resolve, reject) => {
      this.fail = reject;
      work.then((error) => {
        this.error = error;
        resolve(this);
      }, reject);
    }).finally(() => {
      this.finished = true;
    });
    // A scenario that kills the host need not await the turn it cut short.
    this.done.catch(() => {});
  }
}
