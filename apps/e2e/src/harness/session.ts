import { MODEL, PROVIDER } from "./home.js";
import type { Project } from "./project.js";
import type { ModelRequest } from "./request.js";
import { HttpError } from "./server.js";
import { type Scripts, Turn } from "./turn.js";
import { type StoredMessage, textOf } from "./wire.js";

export interface TurnOptions extends Scripts {
  agent?: string;
  model?: string;
  /** More parts for the message, such as attached files. */
  parts?: object[];
}

export class Session {
  constructor(
    readonly project: Project,
    readonly id: string,
  ) {}

  /** This session's chat and compaction requests so far. */
  get requests(): ModelRequest[] {
    return this.project.requests.filter((request) => request.session === this.id);
  }

  /** Sends a message and waits for the end of the turn. */
  say(text: string, options: TurnOptions = {}): Promise<Turn> {
    return this.start(text, options).done;
  }

  /** Sends a message and returns at once; await `turn.done` later. */
  start(text: string, options: TurnOptions = {}): Turn {
    const { agent, model, parts = [] } = options;
    const body = {
      agent,
      model: model && { providerID: PROVIDER, modelID: model },
      parts: [{ type: "text", text }, ...parts],
    };
    return this.begin(text, options, this.api<StoredMessage>("POST", "/message", body).then(errorOf));
  }

  /** Runs a slash command. One that answers without the model ends in an HTTP error, which goes to `turn.error`. */
  command(name: string, args = "", options: TurnOptions = {}): Promise<Turn> {
    const { agent, model, parts } = options;
    const body = { command: name, arguments: args, agent, model: model && `${PROVIDER}/${model}`, parts };
    const work = this.api<StoredMessage>("POST", "/command", body).then(errorOf, (error: unknown) => {
      if (error instanceof HttpError) return error.message;
      throw error;
    });
    return this.begin("", options, work).done;
  }

  compact(scripts: Scripts = {}): Promise<Turn> {
    const work = this.api("POST", "/summarize", { providerID: PROVIDER, modelID: MODEL }).then(() => undefined);
    return this.begin("", scripts, work).done;
  }

  /** What Escape does. */
  async abort(): Promise<void> {
    await this.api("POST", "/abort");
  }

  messages(): Promise<StoredMessage[]> {
    return this.api("GET", "/message");
  }

  /** The stored text of each compaction summary. */
  async summaries(): Promise<string[]> {
    return (await this.messages()).filter(({ info }) => info.summary === true).map(textOf);
  }

  /** Text that the user sees and the model does not, such as a command's answer. */
  async notices(): Promise<string[]> {
    const parts = (await this.messages()).flatMap((message) => message.parts);
    return parts.flatMap((part) => (part.ignored && part.text ? [part.text] : []));
  }

  async children(): Promise<Session[]> {
    const children = await this.api<{ id: string }[]>("GET", "/children");
    return children.map(({ id }) => new Session(this.project, id));
  }

  /** Calls a route under `/session/<id>`. */
  api<T = unknown>(method: string, route: string, body?: object): Promise<T> {
    return this.project.api<T>(method, `/session/${this.id}${route}`, body);
  }

  private begin(prompt: string, scripts: Scripts, work: Promise<string | undefined>): Turn {
    const turn = new Turn(prompt, scripts);
    this.project.director.begin(this.id, turn);
    turn.follow(work);
    return turn;
  }
}

function errorOf(message: StoredMessage | undefined): string | undefined {
  return message?.info.error && JSON.stringify(message.info.error);
}
