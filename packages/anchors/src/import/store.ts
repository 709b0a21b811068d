import type { Anchor, Workspace } from "@idumb/core";
import { byId, type Scope, type Scoped } from "../scope.js";
import { leaveVanished, vanishedAnchors } from "../vanished.js";

/** Stores imported anchors in place of others, with one write to each file. Unlike a pin, none is merged with another. */
export function exchangeImported(workspace: Workspace, removed: Scoped[], added: Scoped[]): Promise<void> {
  const goneIds = new Set([...removed, ...added].map(({ id }) => id));
  const isKept = ({ id, source }: Anchor): boolean => !source || !goneIds.has(id);

  const touches = (scope: Scope): boolean => [...removed, ...added].some((anchor) => anchor.scope === scope);
  const arrivingIn = (scope: Scope): Anchor[] =>
    added.filter((anchor) => anchor.scope === scope).map(({ scope: _, ...anchor }) => anchor);

  // The lock is the one that `AnchorBook` takes.
  return workspace.storage.withLock("anchor-book", async () => {
    if (touches("project")) {
      // Running sessions keep the anchors of a file that git has put aside, even once it is begun anew.
      const vanished = await vanishedAnchors(workspace);

      await workspace.anchors.update((file) => {
        return { ...file, anchors: [...file.anchors.filter(isKept), ...arrivingIn("project")].sort(byId) };
      });
      if (vanished.length > 0) await leaveVanished(workspace, vanished.filter(isKept));
    }

    for (const [index, store] of touches("local") ? workspace.localAnchors.entries() : []) {
      const arriving = index === 0 ? arrivingIn("local") : [];
      await store.update((state) => ({ ...state, anchors: [...state.anchors.filter(isKept), ...arriving] }));
    }
  });
}
