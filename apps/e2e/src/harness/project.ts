import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bundleFolder } from "./bundle.js";
import { type Director, NEW_SESSION } from "./director.js";
import type { Driver, HostEvent, PermissionAnswer, PermissionRequest, Server, Toast } from "./driver.js";
import { type Content, writeFiles } from "./files.js";
import { launch, type Output } from "./processes.js";
import type { ModelRequest } from "./request.js";
import { Session } from "./session.js";
import type { Scripts, Turn } from "./turn.js";
import { until } from "./until.js";

/** What a project needs of its host. */
export interface ProjectHost {
  readonly driver: Driver;
  readonly folder: string;
  readonly env: NodeJS.ProcessEnv;
  readonly output: string;
  server(): Promise<Server>;
  /** From now on the host passes the project its events, and closes it with the others. */
  attach(project: Project): Project;
}

/** A project folder as one host sees it. The host opens it at the first session, so files may change until then. */
export class Project {
  readonly events: HostEvent[] = [];
  opened = false;

  constructor(
    readonly host: ProjectHost,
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
    return this.events.flatMap((event) => this.host.driver.toastIn(event) ?? []);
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

  async session(): Promise<Session<Project>> {
    const server = await this.open();
    return new Session<Project>(this, await server.createSession(this.cwd));
  }

  /** The ids of the sessions that are at work. */
  async busySessions(): Promise<string[]> {
    return (await this.open()).busySessions(this.cwd);
  }

  /** OpenCode 2 does not hold back a first request for its MCP servers, so await this before calling one. */
  async mcpConnected(): Promise<void> {
    await (await this.open()).mcpConnected(this.cwd);
  }

  /** With a `message`, a rejection lets the turn go on. */
  async answer(prompt: PermissionRequest, reply: PermissionAnswer, message?: string): Promise<void> {
    await (await this.open()).answer(this.cwd, prompt, reply, message);
  }

  /** Calls one of the host's own routes. */
  async api<T = unknown>(method: string, route: string, body?: object): Promise<T> {
    return (await this.open()).api<T>(this.cwd, method, route, body);
  }

  /** Gives the host's server, ready for a request about this project. */
  open(): Promise<Server> {
    if (!this.opened) this.host.driver.prepareProject(this.root);
    this.opened = true;
    return this.host.server();
  }

  /** Makes the host drop this project and its plugins. The next call loads them afresh, with sessions kept. */
  async close(): Promise<void> {
    if (!this.opened) return;
    await (await this.host.server()).closeProject(this.root, this.cwd);
    this.opened = false;
  }

  /** The same folder, open in another host of the same version. */
  on(host: ProjectHost): Project {
    return host.attach(new Project(host, this.director, this.root, this.cwd));
  }

  /** Runs the built `idumb`. */
  cli(...args: string[]): Promise<Output> {
    return launch(process.execPath, [join(bundleFolder(), "dist/cli.js"), ...args], this.cwd, this.host.env).exited;
  }

  /** Runs `opencode run <args>` in a process of its own. */
  async run(args: string[], scripts: Scripts = {}): Promise<Output & { turn: Turn }> {
    const { driver, env } = this.host;
    driver.prepareProject(this.root);

    const { child, exited, output } = launch(driver.binary, ["run", ...driver.standaloneFlags, ...args], this.cwd, env);
    const turn = this.director.begin(NEW_SESSION, "", scripts);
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
    const prompt = this.host.driver.permissionIn(event);
    if (!prompt) return;

    const turn = this.director.turnOf(prompt.sessionID);
    if (!turn) return;
    turn.permissions.push(prompt);
    const { permission } = turn.scripts;
    if (!permission) turn.fail(new Error(`Unexpected permission prompt: ${prompt.permission} ${prompt.patterns}`));
    else if (permission !== "wait") this.answer(prompt, permission).catch(turn.fail);
  }
}
