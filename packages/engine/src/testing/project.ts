import { join } from "node:path";
import { type Delegation, SessionCache, Workspace } from "@idumb/core";
import { expect } from "vitest";
import type { Outcome } from "../actions/context.js";
import { checkGroup } from "../commands/check.js";
import { commandGroups } from "../commands/index.js";
import { parseSlash } from "../commands/slash.js";
import type { Group } from "../commands/spec.js";
import { Engine } from "../engine.js";
import type { AgentProfile, Agents, Host, StoppedDelegation } from "../host.js";
import { type Memory, newMemory } from "../memory.js";
import { openProject } from "../project.js";
import { newSessionState } from "../session-state.js";
import { agentsIn, profileIn } from "./agents.js";
import { ScratchRepository, Snapshots } from "./files.js";
import type { ModelRequest } from "./model-request.js";
import { FakeSession } from "./session.js";
import { found } from "./turn.js";

export interface ProjectOptions {
  /** The files of the first commit. */
  files?: Record<string, unknown>;
  settings?: object;
  /** The user's own agents. */
  agents?: Record<string, Partial<AgentProfile>>;
  /** A compaction hides the older messages from iDumb, and its summary cannot be changed. */
  hidesHistory?: boolean;
  /** A revert restores files. */
  hasSnapshots?: boolean;
  usableTokens?: number;
}

/** A scratch project that is open in the fake host. */
export class FakeProject extends ScratchRepository {
  readonly toasts: string[] = [];
  /** The requests of all its sessions. */
  readonly requests: ModelRequest[] = [];
  readonly stopped: StoppedDelegation[] = [];
  /** Each settles when a background subagent has ended, and its caller has the notice. */
  readonly background: Promise<void>[] = [];
  readonly sessions = new Map<string, FakeSession<FakeProject>>();
  readonly agents: Map<string, AgentProfile>;
  readonly snapshots: Snapshots;
  readonly host: Host = hostOf(this);
  memory: Memory = newMemory(this.root);
  engine: Engine;
  private lastId = 0;

  constructor(
    home: string,
    readonly options: ProjectOptions,
  ) {
    const settings = options.settings && { ".idumb/brain/config.json": options.settings };
    super(home, { "README.md": "A project.\n", ...settings, ...options.files });

    this.agents = agentsIn(this.root, options.agents ?? {});
    this.snapshots = new Snapshots(this, options.hasSnapshots ?? false);
    this.engine = this.newEngine();
  }

  /** The user opens a new session. */
  async session(): Promise<FakeSession<FakeProject>> {
    const session = this.newSession(null);

    await this.engine.faults.settle();
    return session;
  }

  /** Runs a command as the CLI does: outside any session, and with nothing of the engine's in memory. */
  async cli(name: string, line = ""): Promise<Outcome> {
    const { command, input } = parseSlash(this.groupOf(name), line);

    return command.run(input, {
      ...openProject(new Workspace(this.root)),
      directory: this.root,
      invokedVia: "cli",
      lineage: [],
    });
  }

  /** The stored delegations, as `status` gives them. */
  async delegations(): Promise<Delegation[]> {
    const { data } = await this.cli("status");

    return (data as { delegations: Delegation[] }).delegations;
  }

  /** The host exits and starts again, with new memory. A turn whose model hangs is never heard of again. */
  async restart(): Promise<void> {
    await this.engine.close();

    for (const session of this.sessions.values()) session.turn = undefined;
    this.memory = newMemory(this.root);
    this.engine = this.newEngine();
  }

  /** The host loads the plugin again, and hands the new engine the old one's memory. */
  async reload(): Promise<void> {
    await this.engine.suspend();

    this.engine = this.newEngine();
  }

  /** As `reload`, with every session's state and every run passed through JSON. It fails if that changes one. */
  async reloadThroughJson(): Promise<void> {
    await this.engine.suspend();

    const { sessions, runs } = this.memory;
    const states = [...this.sessions.keys()].flatMap((id) => sessions.peek(id) ?? []);
    const data = { states, runs };
    const copy: typeof data = JSON.parse(JSON.stringify(data));
    expect(copy).toEqual(data);

    const stateOf = (id: string) => copy.states.find((state) => state.id === id) ?? newSessionState(id);
    this.memory = { ...this.memory, sessions: new SessionCache(stateOf), runs: copy.runs };
    this.engine = this.newEngine();
  }

  newSession(parent: string | null): FakeSession<FakeProject> {
    const session = new FakeSession<FakeProject>(this, this.nextId("ses"), parent);

    this.sessions.set(session.id, session);
    this.engine.sessionCreated(session.id, parent);
    return session;
  }

  sessionOf(id: string): FakeSession<FakeProject> {
    return found(this.sessions.get(id), `There is no session ${id}.`);
  }

  groupOf(name: string): Group {
    const groups = commandGroups(checkGroup(() => agentsOf(this)));
    const group = groups.find((one) => one.name === name);

    return found(group, `There is no command ${name}.`);
  }

  /** A later id sorts after an earlier one. */
  nextId(prefix: string): string {
    this.lastId++;
    return `${prefix}_${String(this.lastId).padStart(6, "0")}`;
  }

  private newEngine(): Engine {
    return new Engine({ host: this.host, root: this.root, directory: this.root, memory: this.memory });
  }
}

function agentsOf({ agents }: FakeProject): Agents {
  return { has: (name) => agents.has(name), profileOf: (name) => profileIn(agents, name) };
}

function hostOf(project: FakeProject): Host {
  return {
    notify: (message) => void project.toasts.push(message),
    tell: async (id, text) => void project.sessionOf(id).notices.push(text),

    instructionFiles: (folder) => [join(folder, "AGENTS.md")],
    agents: async () => agentsOf(project),
    parentOf: async (id) => project.sessionOf(id).parent,
    agentOf: async (id) => project.sessionOf(id).agent,
    isBusy: async (id) => project.sessionOf(id).turn !== undefined,
    interrupt: async (id) => project.sessionOf(id).escape(),

    async history(id, limit = Number.POSITIVE_INFINITY) {
      const session = project.sessionOf(id);
      const visible = project.options.hidesHistory ? session.sinceSummary() : session.messages;
      return structuredClone(visible.slice(-limit));
    },

    wrapResult: ({ child, text, isError }) => `<${isError ? "error" : "result"} of="${child}">\n${text}\n</>`,
    resumeHint: (child) => `To go on, resume ${child}.`,
    delegationStopped: async (stopped) => void project.stopped.push(stopped),

    whyFilesWouldStay: async () => (project.snapshots.isOn ? undefined : "snapshots are off"),

    async revert(id, message) {
      const session = project.sessionOf(id);
      return session.dropFrom(session.messages.findIndex((one) => one.id === message) + 1);
    },

    async addNote(id, text) {
      const session = project.sessionOf(id);
      session.addPart(session.addMessage("user"), "text", text);
    },
  };
}
