import type { Dialect } from "./driver.js";
import type { Answerer } from "./model.js";
import { EMPTY_SUMMARY, play, type Script } from "./replies.js";
import type { ModelRequest } from "./request.js";
import { Exchange, type Scripts, Turn } from "./turn.js";

/** The key for a turn whose session the host has yet to create, as with `opencode run`. */
export const NEW_SESSION = "new";

/** Plays the model for one project: finds the turn and the script that each request belongs to. */
export class Director {
  readonly requests: ModelRequest[] = [];
  readonly titles: ModelRequest[] = [];
  /** Script failures that came after their turn had ended. */
  readonly lateFailures: unknown[] = [];
  private readonly turns = new Map<string, Turn[]>();
  private readonly parents = new Map<string, string>();
  private calls = 0;

  constructor(
    private readonly dialect: Dialect,
    private readonly agentOf: (session: string) => Promise<string | undefined>,
  ) {}

  begin(session: string, prompt: string, scripts: Scripts): Turn {
    const turn = new Turn(prompt, scripts, this.dialect);
    const running = (this.turns.get(session) ?? []).filter((earlier) => !earlier.finished);
    this.turns.set(session, [...running, turn]);
    return turn;
  }

  adopt(child: string, parent: string): void {
    this.parents.set(child, parent);
  }

  /** A queued message takes over once the host sends it. A finished turn still answers what trails it. */
  turnOf(session: string, userText = ""): Turn | undefined {
    const parent = this.parents.get(session);
    if (parent) return this.turnOf(parent);
    const turns = this.turns.get(session) ?? this.turns.get(NEW_SESSION) ?? [];
    const running = turns.filter((turn) => !turn.finished);
    const started = running.findLast(
      (turn) => turn.requests.length > 0 || (turn.prompt && userText.includes(turn.prompt)),
    );
    return started ?? running[0] ?? turns.at(-1);
  }

  readonly answer: Answerer = async (request) => {
    if (request.kind === "title") {
      this.titles.push(request);
      return { text: "A title" };
    }
    this.requests.push(request);
    if (request.parent) this.adopt(request.session, request.parent);
    const turn = this.turnOf(request.session, request.input || request.user);
    try {
      if (!turn) throw new Error(`The model was asked outside any turn: ${request.user.slice(0, 200)}`);
      return await this.reply(turn, request);
    } catch (error) {
      if (turn && !turn.finished) turn.fail(error);
      else this.lateFailures.push(error);
      return { status: 400 };
    }
  };

  private async reply(turn: Turn, request: ModelRequest): ReturnType<Answerer> {
    const { replies = () => "ok", summary = () => EMPTY_SUMMARY } = turn.scripts;
    if (request.kind === "compaction") return play(summary, request, turn.compactions.push(request) - 1);
    const [script, exchange] = request.parent ? await this.castChild(turn, request) : [replies, turn];
    const reply = await play(script, request, exchange.requests.push(request) - 1);
    const callIds = (reply.calls ?? []).map(() => `call_${++this.calls}`);
    exchange.callIds.push(...callIds);
    return { ...reply, callIds };
  }

  private async castChild(turn: Turn, request: ModelRequest): Promise<[Script, Exchange]> {
    const scripts = turn.scripts.children ?? {};
    let child = turn.children.get(request.session);
    if (!child) {
      const agent = await this.agentOf(request.session);
      const keys = Object.keys(scripts);
      const key = keys.find((name) => name === agent) ?? keys.find((piece) => request.user.includes(piece));
      if (key === undefined) throw new Error(`No script in "children" fits ${agent}: ${request.user.slice(0, 200)}`);
      child = { key, exchange: new Exchange() };
      turn.children.set(request.session, child);
    }
    return [scripts[child.key] ?? [], child.exchange];
  }
}
