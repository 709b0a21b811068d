import type { Adapter, Connection } from "./adapter.js";
import type { HostClient } from "./client.js";
import { nextPartId } from "./messages.js";
import type { Message, Part, SessionInfo } from "./types.js";

export async function whyFilesWouldStay(
  connection: Connection,
  session: string,
  id: string,
): Promise<string | undefined> {
  if (!connection.hasGit) return "this is no git repository";

  const [, ...dropped] = await messagesFrom(connection.client, session, id);
  const steps = dropped.flatMap(({ parts }) => parts.filter(({ type }) => type === "step-start"));
  const hasSnapshots = connection.config.snapshot !== false && steps.every(({ snapshot }) => snapshot);

  return hasSnapshots ? undefined : "snapshots are off in its config";
}

/** Undoes the messages after `id` with the host's own revert. Gives the files that the host restored. */
export async function revertAfter(client: HostClient, session: string, id: string): Promise<string[]> {
  const [kept, ...dropped] = await messagesFrom(client, session, id);
  const [next] = dropped;
  if (!kept || !next) return [];

  for (const message of dropped) await adoptPatches(client, message);

  if (next.info.role === "user") await client.revert(session, { messageID: next.info.id });
  else {
    // Given a message in mid-turn, the host drops the whole turn. Given a part, it drops that part and all after it.
    const cut: Part = {
      id: nextPartId(kept.parts),
      sessionID: session,
      messageID: id,
      type: "text",
      text: "",
      synthetic: true,
    };
    await client.updatePart(cut);
    await client.revert(session, { messageID: id, partID: cut.id });
  }
  return filesChangedIn(dropped);
}

/** Undo and redo have no events of their own, and every later update of the session repeats an undo's record. */
export function noticeUndo({ engine, connection }: Adapter, { id, revert }: SessionInfo): void {
  const session = connection.sessions.get(id);
  const isUndo = revert !== undefined && session.hasNewDiff;
  const isRedo = revert === undefined && session.isUndone;
  const wasUndone = session.isUndone;

  session.hasNewDiff = false;
  if (!isUndo && !isRedo) return;
  session.isUndone = isUndo;

  engine.faults.inBackground("an undo", async () => {
    // A redo or a further undo first puts back every file as it was before the first undo.
    if (wasUndone || !revert) return engine.filesUndone("all");

    return engine.filesUndone(filesChangedIn(await messagesFrom(connection.client, id, revert.messageID)));
  });
}

function filesChangedIn(messages: readonly Message[]): string[] {
  const patches = messages.flatMap(({ parts }) => parts.filter(({ type }) => type === "patch"));

  return [...new Set(patches.flatMap(({ files }) => files as string[]))];
}

async function messagesFrom(client: HostClient, session: string, id: string): Promise<Message[]> {
  const messages = await client.messages(session);
  const at = messages.findIndex(({ info }) => info.id === id);

  return at < 0 ? [] : messages.slice(at);
}

/** The host takes no snapshot around a subtask command, so only the child knows what it changed. */
async function adoptPatches(client: HostClient, { info, parts }: Message): Promise<void> {
  const child = parts.find(({ tool }) => tool === "task")?.state?.metadata?.sessionId;
  if (typeof child !== "string" || parts.some(({ type }) => type === "step-start" || type === "patch")) return;
  for (const patch of (await client.messages(child)).flatMap((message) => message.parts)) {
    if (patch.type !== "patch") continue;
    parts.push({ ...patch, id: nextPartId(parts), sessionID: info.sessionID, messageID: info.id });
    await client.updatePart(parts.at(-1) as Part);
  }
}
