import { addCheckpoint } from "../actions/checkpoints.js";
import type { Timeline } from "../actions/context.js";
import { parentOf } from "../lineage.js";
import type { Runtime } from "../runtime.js";
import { rewindTo } from "./rewind.js";

const MESSAGES_SEARCHED = 10;

/** A top-level session's conversation, as something to mark and return to. */
export function timelineOf(runtime: Runtime, session: string, isInTurn: boolean): Timeline {
  return {
    async mark(label) {
      const recent = await runtime.host.history(session, MESSAGES_SEARCHED);
      // In a turn, a later user message is one that waits in the queue.
      const message = recent.findLast(({ role }) => !isInTurn || role !== "user");
      return message && addCheckpoint(runtime.workspace, session, message.id, label);
    },

    rewind: (checkpoint, isConversationOnly) => rewindTo(runtime, session, checkpoint, isConversationOnly),
  };
}

/** Records a checkpoint for a test or a build that passed in a top-level session. */
export async function markPassedCheck(runtime: Runtime, session: string, check: { command: string }): Promise<void> {
  if (await parentOf(runtime, session)) return;

  await timelineOf(runtime, session, true).mark(`${check.command} passed`);
}
