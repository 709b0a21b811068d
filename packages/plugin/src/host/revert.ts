import type { HostClient } from "./client.js";
import { nextPartId } from "./messages.js";
import type { Message, Part } from "./types.js";

/**
 * Undoes `dropped`, the messages after `kept`, with the host's own revert. It is final at the next message.
 * Gives the files that the host restored.
 */
export async function revertAfter(client: HostClient, kept: Message, dropped: Message[]): Promise<string[]> {
  for (const message of dropped) await adoptPatches(client, message);
  const files = new Set(
    dropped.flatMap(({ parts }) => parts.flatMap((part) => (part.type === "patch" ? (part.files as string[]) : []))),
  );
  const { id: messageID, sessionID } = kept.info;
  const [next] = dropped;
  if (next?.info.role === "user") await client.revert(sessionID, { messageID: next.info.id });
  else {
    // Given a message in mid-turn, the host drops the whole turn. Given a part, it drops that part and all after it.
    const cut: Part = { id: nextPartId(kept.parts), sessionID, messageID, type: "text", text: "", synthetic: true };
    await client.updatePart(cut);
    await client.revert(sessionID, { messageID, partID: cut.id });
  }
  return [...files];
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
