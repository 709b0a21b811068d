import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { IdumbError, type JsonObject } from "@idumb/core";
import type { RevertEvent, RevertOutcome } from "../shared/rpc.js";
import { type Connection, emit } from "./adapter.js";
import type { PendingRevert } from "./project-state.js";
import type { StoredMessage } from "./types.js";

const CLAIM_MS = 3000;
const REVERT_MS = 120_000;
const NEEDS_TUI = "On OpenCode 2 only the terminal interface can rewind, and none answered. Nothing was changed.";
const UNFINISHED = "The terminal interface began to revert, and never finished.";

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
  // An `idle` message only closes the turn before it.
  const next = (await messagesAfter(connection, sessionID, id)).find(({ type }) => type !== "idle");
  if (!next) return [];

  const outcome = await askTui(connection, sessionID, next.id);
  if ("error" in outcome) throw new IdumbError("refused", outcome.error);

  return outcome.files.map((file) => join(connection.root, file));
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

    async reverted({ request, files, error }) {
      const outcome = Array.isArray(files)
        ? { files: files.map(String) }
        : { error: `OpenCode could not revert: ${error}` };

      state.reverts.get(String(request))?.finish(outcome);
      return {};
    },
  };
}

async function askTui(connection: Connection, sessionID: string, messageID: string): Promise<RevertOutcome> {
  const { state, directory } = connection;
  const event: RevertEvent = { request: randomUUID(), sessionID, messageID, directory };
  const timers: NodeJS.Timeout[] = [];

  try {
    return await new Promise<RevertOutcome>((finish, reject) => {
      const pending: PendingRevert = { isClaimed: false, finish };
      state.reverts.set(event.request, pending);

      timers.push(setTimeout(() => pending.isClaimed || finish({ error: NEEDS_TUI }), CLAIM_MS));
      timers.push(setTimeout(() => finish({ error: UNFINISHED }), REVERT_MS));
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
