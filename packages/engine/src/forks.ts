import { AnchorBook } from "@idumb/anchors";
import { inTurn } from "./memory.js";
import { type Runtime, stateOf } from "./runtime.js";

/**
 * Gives a top-level session that is a fork the anchors of its origin. The host is asked once in a process, since a
 * fork can also be made while the plugin is not loaded.
 */
export async function inheritIfFork(runtime: Runtime, session: string): Promise<void> {
  await runtime.faults.attempt("a fork's anchors", () => inherit(runtime, session));
}

async function inherit(runtime: Runtime, session: string): Promise<void> {
  const { host, workspace, memory } = runtime;
  const state = stateOf(runtime, session);
  if (state.isOriginKnown) return;

  await inTurn(memory, `origin of ${session}`, async () => {
    if (state.isOriginKnown) return;

    const origin = await host.originOf?.(session);
    if (origin) {
      // The origin may be a fork that was never used, and the host may have deleted it since.
      await inherit(runtime, origin).catch(() => {});
      await new AnchorBook(workspace, [session]).inheritFrom(origin);
    }
    state.isOriginKnown = true;
  });
}
