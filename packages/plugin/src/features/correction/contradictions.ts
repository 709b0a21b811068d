import { proseOf, sentencesOf } from "@idumb/anchors";
import { Instructions } from "@idumb/enforcement";
import type { Feature } from "../../feature.js";
import { addHiddenText, typedText } from "../../host/messages.js";
import { type LiveSession, slot } from "../../host/sessions.js";
import type { Message } from "../../host/types.js";
import type { Runtime } from "../../runtime.js";
import { raise } from "./raise.js";

/** How far back instructions are read again, when this process has not heard them. */
const MAX_REPLAYED = 400;

const heard = slot((): { instructions?: Instructions } => ({}));

/** Counts the turns, and tells the model when the user reverses an earlier instruction or an anchor. */
export function contradictions(runtime: Runtime): Feature {
  const { workspace, sessions, client } = runtime;
  const sentencesIn = (message: Message): string[] => sentencesOf(proseOf(typedText(message)));

  return {
    name: "contradictions",

    async onMessage(session, message) {
      if (message.parts.every((part) => part.synthetic || part.ignored)) return;
      const { record } = workspace.session(session.id);
      const isFirst = !(await record.read()).turn;
      // The file's lock keeps order, so a signal that is raised after this has the new number.
      runtime.background("contradictions", () => record.update((old) => ({ ...old, turn: (old.turn ?? 0) + 1 })));
      if (await sessions.parentOf(session.id)) return;

      const memory = session.get(heard);
      if (!memory.instructions) {
        const instructions = new Instructions();
        for (const earlier of isFirst ? [] : await client.messages(session.id, MAX_REPLAYED))
          instructions.hear(sentencesIn(earlier), []);
        memory.instructions = instructions;
      }
      const shelves = await runtime.shelvesOf(session.id);
      const pinned = Object.values(shelves).flatMap((anchors) => anchors.filter(({ author }) => author === "user"));
      const found = memory.instructions.hear(
        sentencesIn(message),
        pinned.map(({ content }) => content),
      );
      const note = found && (await raise(runtime, session.id, { type: "contradiction", ...found }));
      if (note) addHiddenText(message, note);
    },
  };
}

/** After a rewind, the dropped messages no longer count. */
export function forgetInstructions(session: LiveSession): void {
  session.get(heard).instructions = undefined;
}
