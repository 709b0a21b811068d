import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { bundleFolder } from "./bundle.js";
import { Director } from "./director.js";
import type { Driver, HostEvent, HostVersion, Server } from "./driver.js";
import { type Content, type Files, isInside, writeFiles } from "./files.js";
import { CONFIG_SCHEMA, HOST_FILES, isolateHome, PROVIDER } from "./home.js";
import { HttpError } from "./http.js";
import { ModelServer } from "./model.js";
import { opencode1 } from "./opencode1/index.js";
import { opencode2 } from "./opencode2/index.js";
import { removeFolder, tempFolder } from "./processes.js";
import { Project, type ProjectHost } from "./project.js";

const DRIVERS: Record<HostVersion, Driver> = { 1: opencode1, 2: opencode2 };

export interface HostOptions {
  /** By default, the version that the vitest project names, or else 1. */
  version?: HostVersion;
  /** More environment for OpenCode and the CLI. */
  env?: NodeJS.ProcessEnv;
}

export interface ProjectOptions {
  files?: Files;
  /** Keys for the project's `opencode.json`. Both hosts read `agent`, `command`, `mcp`, `permission` and `snapshot`. */
  config?: Record<string, unknown>;
  /** How deep the host lets subagents nest. */
  nesting?: number;
  /** iDumb's `.idumb/brain/config.json`. */
  settings?: Content;
  /** False leaves iDumb out: bare OpenCode. */
  idumb?: boolean;
  /** False makes a plain folder. Otherwise it is a repository with all files committed. */
  git?: boolean;
  /** The subfolder in which the host is started. */
  cwd?: string;
  /** Source text of more plugins, loaded after iDumb. */
  plugins?: string[];
  /** Loads those plugins before iDumb. */
  pluginsFirst?: boolean;
}

/** The real OpenCode with a home and a scripted model of its own. Its process starts when first needed. */
export class Host implements ProjectHost {
  readonly version: HostVersion;
  readonly driver: Driver;
  readonly folder = tempFolder();
  readonly home = join(this.folder, "home");
  readonly model: ModelServer;
  env: NodeJS.ProcessEnv = {};
  private readonly servers: Server[] = [];
  private running: Promise<Server> | undefined;
  private readonly projects: Project[] = [];
  private created = 0;

  constructor(private readonly options: HostOptions = {}) {
    this.version = options.version ?? (process.env.IDUMB_E2E_HOST === "2" ? 2 : 1);
    this.driver = DRIVERS[this.version];
    this.model = new ModelServer(this.driver.dialect);
  }

  async start(): Promise<this> {
    await this.model.start();
    this.env = {
      ...isolateHome(this.home, this.model.url, this.driver.binary),
      ...this.driver.prepareHome(this.home, this.model.url),
      ...this.options.env,
    };
    return this;
  }

  /** All that the server has printed, but for its own greeting. */
  get output(): string {
    const lines = this.servers.flatMap(({ process: { output } }) => `${output.stdout}\n${output.stderr}`.split("\n"));
    return lines.filter((line) => line && !/server listening on|OPENCODE_SERVER_PASSWORD/.test(line)).join("\n");
  }

  async project(options: ProjectOptions = {}): Promise<Project> {
    const { files, config, nesting, settings, idumb = true, git = true, cwd = ".", plugins = [] } = options;
    const number = ++this.created;
    const root = join(this.folder, `project-${String(number).padStart(3, "0")}`);
    const director: Director = new Director(this.driver.dialect, (session) => agentOf(project, session));
    const project = this.attach(new Project(this, director, root, join(root, cwd)));

    const extras = plugins.map((source, index) => this.writePlugin(`plugin-${number}-${index}`, source));
    writeFiles(root, {
      "README.md": "# Sample\n",
      "opencode.json": {
        ...CONFIG_SCHEMA,
        provider: { [PROVIDER]: { options: { baseURL: this.model.mount(director.answer) } } },
        plugin: idumb ? extras.toSpliced(options.pluginsFirst ? extras.length : 0, 0, bundleFolder()) : extras,
        ...(nesting === undefined ? {} : this.driver.nestingConfig(nesting)),
        ...config,
      },
      ...(settings === undefined ? {} : { ".idumb/brain/config.json": settings }),
      ...files,
    });
    mkdirSync(project.cwd, { recursive: true });
    if (git) {
      project.git("init", "--quiet", "--template=");
      project.write(".git/info/exclude", `${HOST_FILES.join("\n")}\n`);
      project.git("add", ".");
      project.git("commit", "--quiet", "--message", `Start project ${number}`);
    }
    return project;
  }

  attach(project: Project): Project {
    this.projects.push(project);
    return project;
  }

  server(): Promise<Server> {
    this.running ??= this.startServer();
    return this.running;
  }

  /** Replaces the process and keeps its data. "crash" is `kill -9` with no chance to finish. */
  async restart(how: "graceful" | "crash" = "graceful"): Promise<void> {
    if (how === "graceful") await Promise.all(this.projects.map((project) => project.close()));
    await this.kill();
    await this.server();
  }

  /** Closes every project, which stops its turns, and throws if a script failed unnoticed. */
  async release(): Promise<void> {
    const failures = this.projects.flatMap((project) => project.director.lateFailures.splice(0));
    await Promise.all(this.projects.map((project) => project.close()));

    // A request that the closing itself set off is no fault of the next test.
    for (const project of this.projects) project.director.lateFailures.length = 0;
    if (failures.length > 0) throw failures[0];
  }

  async stop(): Promise<void> {
    await this.kill();
    this.model.stop();
    removeFolder(this.folder);
  }

  /** Ends the process at once. The next request starts another. */
  async kill(): Promise<void> {
    const server = await this.running?.catch(() => undefined);
    this.running = undefined;
    for (const project of this.projects) project.opened = false;
    await server?.kill();
  }

  private async startServer(): Promise<Server> {
    const deliver = (directory: string, event: HostEvent): void => {
      this.projects.find((project) => isInside(project.root, directory))?.receive(event);
    };
    const server = await this.driver.startServer(this.home, this.env, deliver);
    this.servers.push(server);
    return server;
  }

  /** Returns a package folder, which is the one form of plugin that both hosts load by path. */
  private writePlugin(name: string, source: string): string {
    const folder = join(this.folder, name);
    const manifest = { name, type: "module", main: "./index.js", exports: { ".": "./index.js" } };
    writeFiles(folder, { "package.json": manifest, "index.js": source });
    return folder;
  }
}

/** A session that runs in another process may be unknown here. Its script is then found by its prompt. */
async function agentOf(project: Project, id: string): Promise<string | undefined> {
  const server = await project.open();
  return server.agentOf({ directory: project.cwd, id }).catch((error: unknown) => {
    if (error instanceof HttpError) return undefined;
    throw error;
  });
}

/** For scripts; the caller stops it. Tests call `useHost`. */
export function startHost(options?: HostOptions): Promise<Host> {
  return new Host(options).start();
}
