import { isDeepStrictEqual } from "node:util";
import { type Anchor, excerpt, IdumbError, plural, type Store, type Workspace } from "@idumb/core";
import { notYours, type Pin, type PinRequest, planPin } from "./pin.js";
import {
  type AnchorsByScope,
  byAge,
  byId,
  flatten,
  isTheUsers,
  type Listed,
  type Scoped,
  textOf,
  withStaleness,
} from "./scope.js";
import { forgetVanished, leaveVanished, vanishedAnchors } from "./vanished.js";

type Author = Anchor["author"];

/** A project's anchors on disk, as one session sees them. */
export class AnchorBook {
  /** `lineage` holds the session's id, then those of the sessions above it. Without it there is no session scope. */
  constructor(
    private readonly workspace: Workspace,
    private readonly lineage: readonly string[] = [],
  ) {}

  /** With `onUnreadable`, a file that cannot be read counts as empty and hides no other. */
  async byScope(onUnreadable?: (error: unknown) => void): Promise<AnchorsByScope> {
    const { workspace } = this;
    const read = async (anchors: () => Promise<Anchor[]>): Promise<Anchor[]> => {
      try {
        return await anchors();
      } catch (error) {
        if (!onUnreadable) throw error;
        onUnreadable(error);
        return [];
      }
    };
    const readAll = async (stores: readonly Pick<Store<{ anchors: Anchor[] }>, "read">[]): Promise<Anchor[]> => {
      const all: Anchor[] = [];
      for (const store of stores) all.push(...(await read(async () => (await store.read()).anchors)));
      return all;
    };

    const stored = await readAll([workspace.anchors]);
    return {
      // A file that keeps this from being known is reported by one of the other reads.
      project: [...stored, ...(await this.outlasting(stored).catch(() => []))],
      local: await readAll(workspace.localAnchors),
      session: await readAll(this.lineage.map((id) => workspace.session(id).record)),
      global: await readAll([workspace.globalAnchors]),
    };
  }

  /**
   * Notes which anchors the project's file holds, so that they outlast it in this session. If it has vanished since
   * the last call, the user is told.
   */
  async watchProjectFile(): Promise<void> {
    const top = this.lineage.at(-1);
    if (top === undefined) return;

    const { record } = this.workspace.session(top);
    const { anchors: stored } = await this.workspace.anchors.read();
    const outlasting = await this.outlasting(stored);

    const { projectAnchors: before = { ids: [], isFileGone: false } } = await record.read();
    const now = { ids: [...stored, ...outlasting].map(({ id }) => id), isFileGone: outlasting.length > 0 };
    if (isDeepStrictEqual(before, now)) return;

    await record.update((session) => ({ ...session, projectAnchors: now }));
    await forgetVanished(this.workspace);

    if (now.isFileGone && !before.isFileGone) {
      this.workspace.onProblem(
        `.idumb/brain/anchors.json is gone, as after a git stash or checkout. This session keeps its ` +
          `${plural(outlasting.length, "anchor")}, and a new one will not. To lift one: /idumb:anchor remove <id>`,
      );
    }
  }

  /** Gives this session, a fork, a copy of the anchors of its origin. Only the first call does anything. */
  async inheritFrom(origin: string): Promise<void> {
    const { anchors, projectAnchors } = await this.workspace.session(origin).record.read();

    await this.workspace.session(this.lineage[0]).record.update((fork) => {
      if (fork.forkedFrom !== undefined) return fork;

      const inherited = anchors.filter((anchor) => !fork.anchors.some((own) => isSame(own, anchor)));
      return { projectAnchors, ...fork, anchors: [...inherited, ...fork.anchors], forkedFrom: origin };
    });
  }

  /** @deprecated Use `byScope`. */
  shelves(onUnreadable?: (error: unknown) => void): Promise<AnchorsByScope> {
    return this.byScope(onUnreadable);
  }

  /** Every anchor, oldest first. */
  async list(now: Date = new Date()): Promise<Listed[]> {
    const { hours } = this.workspace.settings.staleness;
    return flatten(await this.byScope())
      .sort(byAge)
      .map((anchor) => withStaleness(anchor, now, hours));
  }

  /** The caller must have the user's consent before an agent pins beyond its session. */
  pin(request: PinRequest): Promise<Pin> {
    return this.exclusively(async () => {
      const pin = planPin(await this.byScope(), request, new Date());
      if (pin.change === "kept") return pin;
      const { scope, isGlobal: _, ...anchor } = pin.anchor;
      const gone = pin.superseded.filter((old) => old.scope === scope);
      const isReplaced = (old: Anchor): boolean => [anchor, ...gone].some((other) => isSame(old, other));
      // The new anchor is stored first, so that a crash can leave one too many but never one too few.
      await this.edit(pin.anchor, (anchors) => [...anchors.filter((old) => !isReplaced(old)), anchor]);
      for (const old of pin.superseded) await this.drop(old);
      return pin;
    });
  }

  remove(id: string, by: Author): Promise<Scoped> {
    return this.exclusively(async () => {
      const anchor = await this.find(id, by, "removed");
      await this.drop(anchor);
      return anchor;
    });
  }

  /** Says that an anchor still holds, which makes it fresh. */
  confirm(id: string, by: Author): Promise<Scoped> {
    return this.exclusively(async () => {
      const anchor = await this.find(id, by, "confirmed");
      const validatedAt = new Date().toISOString();
      const confirm = (old: Anchor): Anchor => (isSame(old, anchor) ? { ...old, validatedAt } : old);
      await this.edit(anchor, (anchors) => anchors.map(confirm));
      return { ...anchor, validatedAt };
    });
  }

  private async find(id: string, by: Author, verb: string): Promise<Scoped> {
    const wanted = id.trim().toLowerCase();

    // The CLI has no session, and must still be able to lift what holds in one.
    const byScope = await this.byScope();
    const project = [...(await vanishedAnchors(this.workspace)), ...byScope.project];

    const anchor = flatten({ ...byScope, project }).findLast((candidate) => candidate.id.toLowerCase() === wanted);
    if (!anchor) throw new IdumbError("refused", `No anchor has the id "${excerpt(id, 60)}". The list shows the ids.`);
    if (by === "agent" && isTheUsers(anchor)) throw notYours(anchor, verb);
    return anchor;
  }

  private drop(old: Scoped): Promise<void> {
    return this.edit(old, (anchors) => anchors.filter((anchor) => !isSame(anchor, old)));
  }

  /** Changes the list that `subject` belongs in. Among sessions, that is the one that holds it, or else this one. */
  private async edit(subject: Scoped, change: (old: Anchor[]) => Anchor[]): Promise<void> {
    const { workspace } = this;
    const modifiedAt = new Date().toISOString();
    if (subject.isGlobal) {
      await workspace.globalAnchors.update((file) => ({ ...file, anchors: change(file.anchors) }));
    } else if (subject.scope === "project") {
      await this.editProject(change);
    } else if (subject.scope === "local") {
      const store = await this.localStoreWith(subject);
      await store.update((state) => ({ ...state, anchors: change(state.anchors), modifiedAt }));
    } else {
      const record = workspace.session(await this.sessionWith(subject)).record;
      await record.update((session) => ({ ...session, anchors: change(session.anchors), modifiedAt }));
    }
  }

  private async editProject(change: (old: Anchor[]) => Anchor[]): Promise<void> {
    const { workspace } = this;
    const vanished = await vanishedAnchors(workspace);

    await workspace.anchors.update((file) => {
      // Ordered by id, additions from two branches seldom touch the same lines.
      const anchors = change(file.anchors).sort(byId);

      // A file that git has put aside is not made anew for nothing, since it would be in the way of its return.
      return anchors.length + file.anchors.length === 0 ? file : { ...file, anchors };
    });
    if (vanished.length === 0) return;

    const left = change(vanished).filter((anchor) => vanished.some((old) => isSame(old, anchor)));
    await leaveVanished(workspace, left);
  }

  /** The anchors that this session saw in the project's file, and that are missing only because it vanished. */
  private async outlasting(stored: readonly Anchor[]): Promise<Anchor[]> {
    const top = this.lineage.at(-1);
    if (top === undefined) return [];

    const { projectAnchors } = await this.workspace.session(top).record.read();
    const missing = new Set(projectAnchors?.ids);
    for (const { id } of stored) missing.delete(id);
    if (missing.size === 0) return [];

    return (await vanishedAnchors(this.workspace)).filter(({ id }) => missing.has(id));
  }

  private async localStoreWith(anchor: Anchor): Promise<Workspace["state"]> {
    const stores = this.workspace.localAnchors;

    for (const store of stores) {
      if ((await store.read()).anchors.some((held) => isSame(held, anchor))) return store;
    }
    return stores[0];
  }

  private async sessionWith(anchor: Anchor): Promise<string> {
    for (const id of this.lineage) {
      const { anchors } = await this.workspace.session(id).record.read();
      if (anchors.some((held) => isSame(held, anchor))) return id;
    }
    if (this.lineage[0] !== undefined) return this.lineage[0];
    throw new IdumbError("usage", "A session anchor needs a session. Use /idumb:anchor --session in OpenCode.");
  }

  /** One change can span the files of several scopes. */
  private exclusively<T>(work: () => Promise<T>): Promise<T> {
    return this.workspace.storage.withLock("anchor-book", work);
  }
}

/** An id alone is not enough: people copy an entry in the file and change only its text. */
function isSame(a: Anchor, b: Anchor): boolean {
  return a.id === b.id && textOf(a) === textOf(b);
}
