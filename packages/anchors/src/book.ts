import { type Anchor, excerpt, IdumbError, type Workspace } from "@idumb/core";
import { notYours, type Pin, type PinRequest, planPin } from "./pin.js";
import {
  type AnchorsByScope,
  byAge,
  byId,
  flatten,
  isTheUsers,
  type Listed,
  type Scope,
  type Scoped,
  textOf,
  withStaleness,
} from "./scope.js";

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
    const lists: Anchor[][] = [];
    for (const store of [
      workspace.anchors,
      workspace.state,
      ...this.lineage.map((id) => workspace.session(id).record),
    ]) {
      try {
        lists.push((await store.read()).anchors);
      } catch (error) {
        if (!onUnreadable) throw error;
        onUnreadable(error);
        lists.push([]);
      }
    }
    const [project = [], local = [], ...sessions] = lists;
    return { project, local, session: sessions.flat() };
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
      const { scope, ...anchor } = pin.anchor;
      const gone = pin.superseded.filter((old) => old.scope === scope);
      const isReplaced = (old: Anchor): boolean => [anchor, ...gone].some((other) => isSame(old, other));
      // The new anchor is stored first, so that a crash can leave one too many but never one too few.
      await this.edit(scope, (anchors) => [...anchors.filter((old) => !isReplaced(old)), anchor], anchor);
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
      await this.edit(anchor.scope, (anchors) => anchors.map(confirm), anchor);
      return { ...anchor, validatedAt };
    });
  }

  private async find(id: string, by: Author, verb: string): Promise<Scoped> {
    const wanted = id.trim().toLowerCase();
    const anchor = flatten(await this.byScope()).findLast((candidate) => candidate.id.toLowerCase() === wanted);
    if (!anchor) throw new IdumbError("refused", `No anchor has the id "${excerpt(id, 60)}". The list shows the ids.`);
    if (by === "agent" && isTheUsers(anchor)) throw notYours(anchor, verb);
    return anchor;
  }

  private drop(old: Scoped): Promise<void> {
    return this.edit(old.scope, (anchors) => anchors.filter((anchor) => !isSame(anchor, old)), old);
  }

  /** In the session scope, the change goes to the session that holds `subject`, or else to this one. */
  private async edit(scope: Scope, change: (old: Anchor[]) => Anchor[], subject: Anchor): Promise<void> {
    const { workspace } = this;
    const modifiedAt = new Date().toISOString();
    if (scope === "project") {
      // Ordered by id, additions from two branches seldom touch the same lines.
      await workspace.anchors.update((file) => ({ ...file, anchors: change(file.anchors).sort(byId) }));
    } else if (scope === "local") {
      await workspace.state.update((state) => ({ ...state, anchors: change(state.anchors), modifiedAt }));
    } else {
      const record = workspace.session(await this.sessionWith(subject)).record;
      await record.update((session) => ({ ...session, anchors: change(session.anchors), modifiedAt }));
    }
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
