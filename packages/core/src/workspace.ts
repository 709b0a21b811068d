import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { IdumbError } from "./errors.js";
import { mainWorktreeOf } from "./main-worktree.js";
import { ANCHORS_FORMAT, openGlobalAnchors } from "./personal.js";
import type { AnchorsFile } from "./schemas/anchor.js";
import { type DelegationsFile, delegationsFileSchema } from "./schemas/delegation.js";
import { fromEarlierState } from "./schemas/earlier-state.js";
import { type JournalEntry, journalEntrySchema } from "./schemas/journal.js";
import { stampsAt } from "./schemas/record.js";
import { type SessionRecord, sessionSchema } from "./schemas/session.js";
import { type State, stateSchema } from "./schemas/state.js";
import { ProjectSecrets } from "./secrets/project-secrets.js";
import { SessionCache } from "./session-cache.js";
import { SettingsLayers } from "./settings/layers.js";
import type { Settings } from "./settings/schema.js";
import { FileLog, Journal, Storage, type Store } from "./storage/index.js";
import { excerpt } from "./text.js";

const SESSIONS = ".idumb/sessions";
/** The journal of what is done outside any session, as from the CLI. */
const NO_SESSION = "project";

export interface SessionFiles {
  record: Store<SessionRecord>;
  delegations: Store<DelegationsFile>;
  journal: Journal<JournalEntry>;
}

export interface WorkspaceOptions {
  /** Told of bad settings and of files that were restored. */
  onProblem?: (message: string) => void;
}

/** All that iDumb keeps for one project. Opening and reading it creates nothing. */
export class Workspace {
  readonly storage: Storage;
  readonly log: FileLog;
  readonly secrets: ProjectSecrets;
  readonly anchors: Store<AnchorsFile>;
  /** This person's anchors for every project. */
  readonly globalAnchors: Store<AnchorsFile>;
  readonly state: Store<State>;
  readonly onProblem: (message: string) => void;
  /** Where each setting comes from, and the means to change one. */
  readonly config: SettingsLayers;
  private stateStores: [Store<State>, ...Store<State>[]] | undefined;
  private readonly sessions = new SessionCache((id) => this.openSession(id));

  constructor(
    readonly root: string,
    { onProblem = () => {} }: WorkspaceOptions = {},
  ) {
    this.onProblem = onProblem;
    this.storage = new Storage(root, { onRecovery: onProblem });
    this.log = new FileLog(this.storage);
    this.secrets = new ProjectSecrets(root, () => this.settings.secrets, onProblem);
    this.config = new SettingsLayers(this.storage, onProblem);
    this.anchors = this.storage.store(".idumb/brain/anchors.json", ANCHORS_FORMAT);
    this.globalAnchors = openGlobalAnchors(onProblem);
    this.state = stateIn(this.storage);
  }

  /**
   * The files that hold this person's local anchors. New ones go to the first, which all worktrees of a repository
   * share. A linked worktree's own file follows it.
   */
  get localAnchors(): [Store<State>, ...Store<State>[]] {
    if (this.stateStores) return this.stateStores;

    const main = mainWorktreeOf(this.root);
    const shared = main === undefined ? undefined : stateIn(new Storage(main, { onRecovery: this.onProblem }));
    this.stateStores = shared ? [shared, this.state] : [this.state];
    return this.stateStores;
  }

  /** Today's settings. An edit to either file shows at once. */
  get settings(): Settings {
    return this.config.settings;
  }

  get settingsProblems(): string[] {
    return this.config.problems;
  }

  session(id: string = NO_SESSION): SessionFiles {
    return this.sessions.get(id);
  }

  async sessionIds(): Promise<string[]> {
    const entries = await readdir(join(this.root, SESSIONS), { withFileTypes: true }).catch(() => []);
    return entries.filter((entry) => entry.isDirectory() && isSessionId(entry.name)).map((entry) => entry.name);
  }

  /** Appends to a session's journal, with secrets masked and the message cut to one line. */
  note(session: string | undefined, entry: { type: string; message: string; [key: string]: unknown }): Promise<void> {
    const message = excerpt(this.secrets.maskRecord(entry.message.slice(0, 4000)), 600);
    return this.session(session).journal.append({ at: new Date().toISOString(), ...entry, message });
  }

  private openSession(id: string): SessionFiles {
    if (!isSessionId(id)) throw new IdumbError("usage", `"${excerpt(id, 60)}" is not a session id.`);
    return {
      record: this.storage.store(`${SESSIONS}/${id}/session.json`, {
        version: 1,
        schema: sessionSchema,
        empty: () => sessionSchema.parse(stampsAt(new Date())),
      }),
      delegations: this.storage.store(`${SESSIONS}/${id}/delegations.json`, {
        version: 1,
        schema: delegationsFileSchema,
        empty: () => ({ delegations: [] }),
      }),
      journal: new Journal(this.storage, `${SESSIONS}/${id}/journal.jsonl`, journalEntrySchema),
    };
  }
}

function stateIn(storage: Storage): Store<State> {
  return storage.store(".idumb/brain/state.json", {
    version: 1,
    schema: stateSchema,
    empty: () => stateSchema.parse(stampsAt(new Date())),
    migrate: fromEarlierState,
  });
}

function isSessionId(id: string): boolean {
  return /^[\w-]{1,100}$/.test(id);
}
