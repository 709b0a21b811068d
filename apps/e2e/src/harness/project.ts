import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleFolder } from "./bundle.js";
import { type Director, NEW_SESSION } from "./director.js";
import { type Content, writeFiles } from "./files.js";
import { markInstalled } from "./home.js";
import type { Host } from "./host.js";
import { launch, type Output } from "./processes.js";
import type { ModelRequest } from "./request.js";
import { OPENCODE } from "./server.js";
import { Session } from "./session.js";
import { type Scripts, Turn } from "./turn.js";
import { until } from "./until.js";
import type { HostEvent, PermissionAnswer, PermissionRequest, Toast } from "./wire.js";

/** A project folder as one host sees it. The host opens it at the first session, so files may change until then. */
export class Project {
  readonly events: HostEvent[] = [];
  opened = false;

  constructor(
    readonly host: Host,
    readonly director: Director,
    /** File helpers are relative to this. */
    readonly root: string,
    /** Where the host and the CLI are started. */
    readonly cwd: string,
  ) {}

  /** Chat and compaction requests of all sessions. */
  get requests(): ModelRequest[] {
    return this.director.requests;
  }

  get titles(): ModelRequest[] {
    return this.director.titles;
  }

  /** Events trail the turn a little: to expect a toast, await `toast`. */
  get toasts(): Toast[] {
    return this.eventsOf<Toast>("tui.toast.show");
  }

  eventsOf<T = Record<string, unknown>>(type: string): T[] {
    return this.events.filter((event) => event.type === type).map((event) => event.properties as T);
  }

  /** Waits for a toast whose title or message matches. */
  toast(pattern: string | RegExp): Promise<Toast> {
    const matches = ({ title = "", message }: Toast): boolean =>
      typeof pattern === "string" ? `${title} ${message}`.includes(pattern) : pattern.test(`${title} ${message}`);
    return until(() => this.toasts.find(matches), 10_000).catch(() => {
      throw new Error(`No toast matches ${pattern}. Shown: ${JSON.stringify(this.toasts)}`);
    });
  }

  async session(): Promise<Session> {
    const { id } = await this.api<{ id: string }>("POST", "/session", {});
    return new Session(this, id);
  }

  /** With a `message`, a rejection lets the turn go on. */
  async answer(prompt: PermissionRequest, reply: PermissionAnswer, message?: string): Promise<void> {
    await this.api("POST", `/permission/${prompt.id}/reply`, { reply, message });
  }

  async api<T = unknown>(method: string, route: string, body?: object): Promise<T> {
    if (!this.opened) this.skipInstall();
    this.opened = true;
    return (await this.host.server()).api<T>(this.cwd, method, route, body);
  }

  /** Makes the host drop this project and its plugins. The next call loads them afresh, with sessions kept. */
  async close(): Promise<void> {
    if (!this.opened) return;
    const disposals = (): number => this.eventsOf("server.instance.disposed").length;
    const before = disposals();
    await this.api("POST", "/instance/dispose");
    // The host answers first. A request in between would get a fresh config with the old plugins.
    await until(() => disposals() > before);
    this.opened = false;
  }

  /** The same folder, open in another host. */
  on(host: Host): Project {
    return host.attach(this.director, this.root, this.cwd);
  }

  /** Runs the built `idumb`. */
  cli(...args: string[]): Promise<Output> {
    return launch(process.execPath, [join(bundleFolder(), "dist/cli.js"), ...args], this.cwd, this.host.env).exited;
  }

  /** Runs `opencode run <args>` in a process of its own. */
  async run(args: string[], scripts: Scripts = {}): Promise<Output & { turn: Turn }> {
    this.skipInstall();
    const { child, exited, output } = launch(OPENCODE, ["run", ...args], this.cwd, this.host.env);
    const turn = new Turn("", scripts);
    this.director.begin(NEW_SESSION, turn);
    turn.follow(exited.then(({ code, stderr }) => (code === 0 ? undefined : stderr)));
    await turn.done.finally(() => child.kill("SIGKILL"));
    return { ...output, turn };
  }

  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.root, env: this.host.env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }

  path(name: string): string {
    return join(this.root, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  write(name: string, content: Content): void {
    writeFiles(this.root, { [name]: content });
  }

  exists(name: string): boolean {
    return existsSync(this.path(name));
  }

  receive(event: HostEvent): void {
    this.events.push(event);
    if (event.type !== "permission.asked") return;
    const prompt = event.properties as unknown as PermissionRequest;
    const turn = this.director.turnOf(prompt.sessionID);
    if (!turn) return;
    turn.permissions.push(prompt);
    const { permission } = turn.scripts;
    if (!permission) turn.fail(new Error(`Unexpected permission prompt: ${prompt.permission} ${prompt.patterns}`));
    else if (permission !== "wait") this.answer(prompt, permission).catch(turn.fail);
  }

  /** Spares the host its start-up install, which would wait for a registry. */
  skipInstall(): void {
    if (this.exists(".opencode")) markInstalled(this.path(".opencode"));
  }
}
