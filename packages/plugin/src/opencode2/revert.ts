import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { IdumbError, type JsonObject } from "@idumb/core";
import type { RevertEvent } from "../shared/rpc.js";
import { type Connection, emit } from "./adapter.js";
import type { PendingRevert } from "./project-state.js";
import type { StoredMessage } from "./types.js";

const CLAIM_MS = 3000;
const REVERT_MS = 120_000;
const NEEDS_TUI = "On OpenCode 2 only the terminal interface can rewind, and none answered. Nothing was changed.";

export async function whyFilesWouldStay(
  connection: Connection,
  session: string,
  id: string,
): Promise<string | undefined> {
  if (!existsSync(join(connection.root, ".git"))) return "this is no git repository";

  const replies = (await messagesAfter(connection, session, id)).filter(({ type }) => type === "assistant");
  return replies.every(({ snapshot }) => snapshot) ? undefined : "snapshots are off in its config";
}

/** Has a TUI undo the messages after `id`. Gives the files that the host restored. */
export async function revertAfter(connection: Connection, sessionID: string, id: string): Promise<string[]> {
  const { context, root } = connection;
  // An `idle` message only closes the turn before it.
  const next = (await messagesAfter(connection, sessionID, id)).find(({ type }) => type !== "idle");
  if (!next) return [];

  const error = await askTui(connection, sessionID, next.id);
  if (error) throw new IdumbError("refused", error);

  const { revert } = await context.session.get({ sessionID });
  return (revert?.files ?? []).map(({ file }) => join(root, file));
}

/** The methods by which a TUI answers: see `RevertEvent`. */
export function revertMethods({ state }: Connection): Record<string, (input: JsonObject) => Promise<object>> {
  return {
    async claimRevert({ request }) {
      const pending = state.reverts.get(String(request));
      if (!pending || pending.isClaimed) return { isClaimed: false };

      pending.isClaimed = true;
      return { isClaimed: true };
    },

    async reverted({ request, error }) {
      state.reverts.get(String(request))?.finish(error ? `OpenCode could not revert: ${error}` : undefined);
      return {};
    },
  };
}

/** Gives what went wrong, if anything. */
async function askTui(connection: Connection, sessionID: string, messageID: string): Promise<string | undefined> {
  const { state, directory } = connection;
  const event: RevertEvent = { request: randomUUID(), sessionID, messageID, directory };
  const timers: NodeJS.Timeout[] = [];

  try {
    return await new Promise<string | undefined>((finish, reject) => {
      const pending: PendingRevert = { isClaimed: false, finish };
      state.reverts.set(event.request, pending);

      timers.push(setTimeout(() => pending.isClaimed || finish(NEEDS_TUI), CLAIM_MS));
      timers.push(setTimeout(() => finish("The terminal interface began to revert, and never finished."), REVERT_MS));
      emit(connection, "revert", event).catch(reject);
    });
  } finally {
    state.reverts.delete(event.request);
    for (const timer of timers) clearTimeout(timer);
  }
}

async function messagesAfter({ context }: Connection, sessionID: string, id: string): Promise<StoredMessage[]> {
  const messages = await context.session.context({ sessionID });
  const at = messages.findIndex((message) => message.id === id);

  return at < 0 ? [] : messages.slice(at + 1);
}
