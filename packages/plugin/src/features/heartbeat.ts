import type { Store, Workspace } from "@idumb/core";
import * as z from "zod";
import type { Feature } from "../feature.js";
import type { Runtime } from "../runtime.js";

export const HEARTBEAT_PATH = ".idumb/loaded.json";

/** OpenCode keeps this code in memory, even when the files are replaced. */
const codeReadAt = new Date().toISOString();

/** `from` is the URL of the folder that the code was read from. */
type Heartbeat = { [Key in "at" | "codeReadAt" | "configReadAt" | "from"]?: string | undefined };

export function heartbeatOf({ storage }: Workspace): Store<Heartbeat> {
  const time = z.iso.datetime().optional();
  const schema = z.looseObject({ at: time, codeReadAt: time, configReadAt: time, from: z.string().optional() });
  return storage.store(HEARTBEAT_PATH, { version: 1, schema, empty: () => ({}) });
}

/** Leaves proof for `idumb doctor`, because OpenCode says nothing when a plugin fails to load. No turn waits for it. */
export function heartbeat(runtime: Runtime): Feature {
  const name = "the record of loading";
  const origin = { codeReadAt, configReadAt: new Date().toISOString(), from: new URL(".", import.meta.url).href };
  let hasBeaten = false;

  function beat(): void {
    if (hasBeaten) return;
    hasBeaten = true;
    const at = new Date().toISOString();
    runtime.background(name, () => heartbeatOf(runtime.workspace).update((earlier) => ({ ...earlier, ...origin, at })));
  }

  return {
    name,
    onCreated: beat,
    // Resuming a session has no event of its own.
    onMessage: beat,
  };
}
