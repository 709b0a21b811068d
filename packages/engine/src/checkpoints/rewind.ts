import { type Checkpoint, IdumbError, plural } from "@idumb/core";
import { delegationsOf } from "../actions/log/sessions.js";
import { takeBackSteps } from "../actions/tasks/rewound.js";
import type { Message } from "../conversation.js";
import type { Runtime } from "../runtime.js";
import { rewindNote } from "./rewind-note.js";
import { keepingUsersFiles } from "./undo.js";
import { TASK_INDEX } from "./users-files.js";

/** Returns the conversation, and the files if the host can, to a checkpoint. Gives what to tell the user. */
export async function rewindTo(
  runtime: Runtime,
  session: string,
  checkpoint: Checkpoint,
  isConversationOnly: boolean,
): Promise<string> {
  const { host, board, faults } = runtime;
  const { number, label, message } = checkpoint;

  const dropped = await messagesAfter(runtime, session, checkpoint);
  if (dropped.every(({ role }) => role === "user")) return `Nothing has happened since checkpoint ${number}.`;

  const obstacle = await host.whyFilesWouldStay(session, message);
  if (obstacle && !isConversationOnly) {
    const problem = `OpenCode cannot restore the files, since ${obstacle}. Nothing was changed.`;
    const way = `To rewind the conversation alone: /idumb:rewind ${number} --conversation-only`;
    throw new IdumbError("refused", `${problem} ${way}`);
  }

  const restored = await keepingUsersFiles(runtime, () => host.revert(session, message));

  // What a workflow command wrote to TODO.md is in no snapshot, while its agent's part of the status is.
  if (restored.includes(TASK_INDEX)) await faults.attempt("the rewind", () => board.fix());
  const reopened = obstacle ? [] : await faults.attempt("the rewind", () => reopenTasks(runtime, session, dropped));

  await host.addNote(session, rewindNote(label, dropped, obstacle ? undefined : restored));

  const files = obstacle ? "Files were left as they are" : `${plural(restored.length, "file")} restored`;
  const lines = [`Returned to checkpoint ${number}: ${label}`, `${files}. Anchors and commits stay.`];
  return [...lines, ...(reopened ?? [])].join("\n");
}

async function messagesAfter({ host }: Runtime, session: string, checkpoint: Checkpoint): Promise<Message[]> {
  if (await host.isBusy(session)) throw new IdumbError("refused", "The session is busy. Press Escape, then rewind.");

  const messages = await host.history(session);
  const at = messages.findIndex(({ id }) => id === checkpoint.message);
  if (at >= 0) return messages.slice(at + 1);

  const [oldest] = messages;
  const isCompacted = oldest?.role === "summary" && checkpoint.message < oldest.id;
  const fate = isCompacted
    ? "lies before a compaction, past which this OpenCode lets no plugin look"
    : "was undone with its message";
  throw new IdumbError("refused", `Checkpoint ${checkpoint.number} ${fate}.`);
}

async function reopenTasks(runtime: Runtime, session: string, dropped: readonly Message[]): Promise<string[]> {
  const { workspace, board, styles } = runtime;

  const parts = new Set(dropped.flatMap((message) => message.parts.map(({ id }) => id)));
  const records = await delegationsOf(workspace, session);
  const undone = records.filter(({ partId }) => partId !== undefined && parts.has(partId));

  // With no timeline, the statuses that go back make no checkpoints.
  return takeBackSteps({ workspace, board, styles, invokedVia: "slash", lineage: [session] }, undone);
}
