import { proseOf, sentencesOf } from "@idumb/anchors";
import { type HeardInstructions, hearMessage, newHeardInstructions } from "@idumb/enforcement";
import { textOf } from "../conversation.js";
import { parentOf } from "../lineage.js";
import { anchorsOf, type Runtime, stateOf } from "../runtime.js";
import { raise } from "./raise.js";

/** How many messages are read again, when this process has not heard them. */
const MAX_REPLAYED = 400;

/** Counts the turn. Gives a note for the model when the user reverses an earlier instruction or an anchor. */
export async function noteOnMessage(runtime: Runtime, session: string, typed: string): Promise<string | undefined> {
  const { record } = runtime.workspace.session(session);
  const isFirst = !(await record.read()).turn;
  // The file's lock keeps order, so a signal that is raised after this has the new number.
  runtime.faults.inBackground("contradictions", () => record.update((old) => ({ ...old, turn: (old.turn ?? 0) + 1 })));

  if (await parentOf(runtime, session)) return undefined;

  const state = stateOf(runtime, session);
  state.instructions ??= isFirst ? newHeardInstructions() : await replayInstructions(runtime, session);

  const anchors = Object.values(await anchorsOf(runtime, [session])).flat();
  const pinned = anchors.filter(({ author }) => author === "user").map(({ content }) => content);
  const found = hearMessage(state.instructions, sentencesIn(typed), pinned);

  return found && raise(runtime, session, { type: "contradiction", ...found });
}

async function replayInstructions({ host }: Runtime, session: string): Promise<HeardInstructions> {
  const heard = newHeardInstructions();

  for (const message of await host.history(session, MAX_REPLAYED)) {
    if (message.role === "user") hearMessage(heard, sentencesIn(textOf(message, "typed")), []);
  }
  return heard;
}

function sentencesIn(typed: string): string[] {
  return sentencesOf(proseOf(typed));
}
