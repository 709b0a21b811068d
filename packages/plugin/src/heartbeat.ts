import type { Store, Workspace } from "@idumb/core";
import type { Engine } from "@idumb/engine";
import * as z from "zod";

export const HEARTBEAT_PATH = ".idumb/loaded.json";

/** The URL of the folder that this code was read from. */
export const LOADED_FROM: string = new URL(".", import.meta.url).href;

/** OpenCode keeps this code in memory, even when the files are replaced. */
const codeReadAt = new Date().toISOString();

type Heartbeat = { [Key in "at" | "codeReadAt" | "configReadAt" | "from"]?: string | undefined };

export function heartbeatOf({ storage }: Workspace): Store<Heartbeat> {
  const time = z.iso.datetime().optional();
  const schema = z.looseObject({ at: time, codeReadAt: time, configReadAt: time, from: z.string().optional() });
  return storage.store(HEARTBEAT_PATH, { version: 1, schema, empty: () => ({}) });
}

/**
 * Gives a function that leaves proof of loading for `idumb doctor`, because OpenCode says nothing when a plugin fails
 * to load. Only its first call writes, and in the background.
 */
export function heartbeatFor({ workspace, faults }: Engine): () => void {
  const origin = { codeReadAt, configReadAt: new Date().toISOString(), from: LOADED_FROM };
  let hasBeaten = false;

  return () => {
    if (hasBeaten) return;
    hasBeaten = true;

    const beat = { ...origin, at: new Date().toISOString() };
    faults.inBackground("the record of loading", () => heartbeatOf(workspace).update((old) => ({ ...old, ...beat })));
  };
}
