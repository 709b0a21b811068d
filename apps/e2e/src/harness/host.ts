import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bundleFolder } from "./bundle.js";
import { Director } from "./director.js";
import { type Content, type Files, writeFiles } from "./files.js";
import { CONFIG_SCHEMA, HOST_FILES, PROVIDER, prepareHome } from "./home.js";
import { ModelServer } from "./model.js";
import { removeFolder, tempFolder } from "./processes.js";
import { Project } from "./project.js";
import { Server } from "./server.js";

export interface HostOptions {
  /** More environment for OpenCode and the CLI. */
  env?: NodeJS.ProcessEnv;
}

export interface ProjectOptions {
  files?: Files;
  /** Keys for the project's `opencode.json`. */
  config?: object;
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
export class Host {
  readonly folder = tempFolder();
  readonly home = join(this.folder, "home");
  readonly model = new ModelServer();
  env: NodeJS.ProcessEnv = {};
  private readonly servers: Server[] = [];
  private running: Promise<Server> | undefined;
  private readonly projects: Project[] = [];
  private created = 0;

  async start(options: HostOptions = {}): Promise<this> {
    await this.model.start();
    this.env = { ...prepareHome(this.home, this.model.url), ...options.env };
    return this;
  }

  /** All that the server has printed, but for its own greeting. */
  get output(): string {
    const lines = this.servers.flatMap(({ process: { output } }) => `${output.stdout}\n${output.stderr}`.split("\n"));
    return lines.filter((line) => line && !/server listening on|OPENCODE_SERVER_PASSWORD/.test(line)).join("\n");
  }

  async project(options: ProjectOptions = {}): Promise<Project> {
    const { files, config, settings, idumb = true, git = true, cwd = ".", plugins = [] } = options;
    const root = join(this.folder, `project-${String(++this.created).padStart(3, "0")}`);
    const director: Director = new Director(
      async (session) => (await project.api<{ agent?: string }>("GET", `/session/${session}`)).agent,
    );
    const project = this.attach(director, root, join(root, cwd));
    const extras = plugins.map((source, index) => {
      const name = `plugins/${this.created}-${index}.js`;
      writeFiles(this.folder, { [name]: source });
      return pathToFileURL(join(this.folder, name)).href;
    });
    writeFiles(root, {
      "README.md": "# Sample\n",
      "opencode.json": {
        ...CONFIG_SCHEMA,
        provider: { [PROVIDER]: { options: { baseURL: this.model.mount(director.answer) } } },
        plugin: idumb ? extras.toSpliced(options.pluginsFirst ? extras.length : 0, 0, bundleFolder()) : extras,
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
      project.git("commit", "--quiet", "--message", `Start project ${this.created}`);
    }
    return project;
  }

  attach(director: Director, root: string, cwd: string): Project {
    const project = new Project(this, director, root, cwd);
    this.projects.push(project);
    return project;
  }

  server(): Promise<Server> {
    this.running ??= Server.start(this.home, this.env, (directory, event) => {
      this.projects.find((project) => project.cwd === directory)?.receive(event);
    }).then((server) => {
      this.servers.push(server);
      return server;
    });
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
}

/** For scripts; the caller stops it. Tests call `useHost`. */
export function startHost(options?: HostOptions): Promise<Host> {
  return new Host().start(options);
}
