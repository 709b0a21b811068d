import type { Director } from "./director.js";
import type { MessageOptions, Server, SessionAddress, StoredMessage, TurnError } from "./driver.js";
import type { ModelRequest } from "./request.js";
import type { Scripts, Turn } from "./turn.js";

export interface TurnOptions extends Scripts, MessageOptions {}

/** What a session needs of its project. */
export interface SessionProject {
  readonly cwd: string;
  readonly director: Director;
  open(): Promise<Server>;
}

export class Session<Project extends SessionProject> {
  constructor(
    readonly project: Project,
    readonly id: string,
  ) {}

  /** This session's chat and compaction requests so far. */
  get requests(): ModelRequest[] {
    return this.project.director.requests.filter((request) => request.session === this.id);
  }

  /** Sends a message and waits for the end of the turn. */
  say(text: string, options: TurnOptions = {}): Promise<Turn> {
    return this.start(text, options).done;
  }

  /** Sends a message and returns at once; await `turn.done` later. */
  start(text: string, options: TurnOptions = {}): Turn {
    return this.begin(text, options, (server) => server.say(this.address, text, options));
  }

  /** Runs a slash command. An HTTP error, which is how OpenCode 1 ends one that needs no model, goes to `turn.error`. */
  command(name: string, args = "", options: TurnOptions = {}): Promise<Turn> {
    return this.begin("", options, (server) => server.command(this.address, name, args, options)).done;
  }

  compact(scripts: Scripts = {}): Promise<Turn> {
    return this.begin("", scripts, (server) => server.compact(this.address)).done;
  }

  /** What Escape does. */
  async abort(): Promise<void> {
    await (await this.project.open()).abort(this.address);
  }

  /** What /undo does: goes back to before this message. */
  async undo(messageId: string): Promise<void> {
    await (await this.project.open()).undo(this.address, messageId);
  }

  async redo(): Promise<void> {
    await (await this.project.open()).redo(this.address);
  }

  async messages(): Promise<StoredMessage[]> {
    return (await this.project.open()).messages(this.address);
  }

  /** The stored text of each compaction summary. */
  async summaries(): Promise<string[]> {
    return (await this.project.open()).summaries(this.address);
  }

  /** Text that the user sees and the model does not, such as a command's answer. */
  async notices(): Promise<string[]> {
    return (await this.project.open()).notices(this.address);
  }

  async children(): Promise<Session<Project>[]> {
    const ids = await (await this.project.open()).children(this.address);
    return ids.map((id) => new Session(this.project, id));
  }

  /** Calls one of the host's routes under this session's own. */
  async api<T = unknown>(method: string, route: string, body?: object): Promise<T> {
    return (await this.project.open()).sessionApi<T>(this.address, method, route, body);
  }

  private get address(): SessionAddress {
    return { directory: this.project.cwd, id: this.id };
  }

  private begin(prompt: string, scripts: Scripts, work: (server: Server) => Promise<TurnError>): Turn {
    const turn = this.project.director.begin(this.id, prompt, scripts);
    turn.follow(this.project.open().then(work));
    return turn;
  }
}
