import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { IdumbError, type JsonObject, Workspace } from "@idumb/core";
import { delegationsOf } from "@idumb/engine";
import type { Cut, RevertEvent, RevertOutcome } from "../shared/rpc.js";
import { type Adapter, type Connection, emit } from "./adapter.js";
import { keepingFiles } from "./keep-files.js";
import { partId } from "./metadata.js";
import type { PendingRevert } from "./project-state.js";
import type { HostEvent, SessionInfo, StoredMessage } from "./types.js";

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
  const dropped = (await messagesAfter(connection, sessionID, id)).filter(({ type }) => type !== "idle");
  const [first] = dropped;
  if (!first) return [];

  const commandCuts = await cutsForCommands(connection, sessionID, dropped);
  const lastCut = { sessionID, messageID: first.id };

  const missed = (first.snapshot?.files ?? []).map((file) => join(connection.root, file));
  if (missed.length === 0) {
    const isCutAlready = commandCuts.some(({ messageID }) => messageID === first.id);
    return makeCuts(connection, isCutAlready ? commandCuts : [...commandCuts, lastCut]);
  }

  // The host drops the message at a cut, but restores only the files of later ones. So a cut that is one message
  // earlier brings back every file, and the first step's files are carried over to the real cut.
  const restored = await makeCuts(connection, [...commandCuts, { sessionID, messageID: id, isStagedOnly: true }]);
  await keepingFiles(missed, () => makeCuts(connection, [lastCut]));

  return restored;
}

/**
 * The host restores only what changed during a session's own steps. The subagent of a command such as /implement works
 * between its parent's steps, so its session is reverted too. The newest changes go first, so that a file which both
 * sessions changed ends as it was before either.
 */
async function cutsForCommands({ root }: Connection, sessionID: string, dropped: StoredMessage[]): Promise<Cut[]> {
  const delegations = await delegationsOf(new Workspace(root), sessionID);

  return dropped.toReversed().flatMap(({ id }) => {
    const child = delegations.find((delegation) => delegation.partId === partId(id, 0))?.childSession;
    return child ? [{ sessionID, messageID: id }, { sessionID: child }] : [];
  });
}

async function makeCuts(connection: Connection, cuts: Cut[]): Promise<string[]> {
  const outcome = await askTui(connection, cuts);
  if ("error" in outcome) throw new IdumbError("refused", outcome.error);

  return outcome.files.map((file) => join(connection.root, file));
}

/** Staging an undo restores its files. Staging another, or clearing it, first returns those of the one before. */
export async function noticeUndo(
  { engine, connection }: Adapter,
  id: string,
  { type, data }: HostEvent,
): Promise<void> {
  const session = connection.state.sessions.get(id);
  const earlier = session.undoneFiles ?? [];
  const staged = (data.revert as SessionInfo["revert"])?.files ?? [];

  session.undoneFiles = staged.map(({ file }) => join(connection.root, file));
  if (type !== "session.revert.committed") await engine.filesUndone([...earlier, ...session.undoneFiles]);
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

async function askTui(connection: Connection, cuts: Cut[]): Promise<RevertOutcome> {
  const { state, directory } = connection;
  const event: RevertEvent = { request: randomUUID(), cuts, directory };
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
