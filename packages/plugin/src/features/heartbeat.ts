import type { Store, Workspace } from "@idumb/core";
import * as z from "zod";
import type { Feature } from "../feature.js";
import type { Runtime } from "../runtime.js";

export const HEARTBEAT_PATH = ".idumb/loaded.json";

export function heartbeatOf({ storage }: Workspace): Store<{ at?: string | undefined }> {
  const schema = z.looseObject({ at: z.iso.datetime().optional() });
  return storage.store(HEARTBEAT_PATH, { version: 1, schema, empty: () => ({}) });
}

/** Leaves proof for `idumb doctor`, because OpenCode says nothing when a plugin fails to load. No turn waits for it. */
export function heartbeat(runtime: Runtime): Feature {
  const name = "the record of loading";
  let hasBeaten = false;

  function beat(): void {
    if (hasBeaten) return;
    hasBeaten = true;
    const at = new Date().toISOString();
    runtime.background(name, () => heartbeatOf(runtime.workspace).update((earlier) => ({ ...earlier, at })));
  }

  return {
    name,
    onEvent({ type }) {
      if (type === "session.created") beat();
    },
    // Resuming a session has no event of its own.
    onMessage: beat,
  };
}
