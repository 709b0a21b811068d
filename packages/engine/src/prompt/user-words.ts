import { recallWords } from "@idumb/anchors";
import { parentOf } from "../lineage.js";
import { type Runtime, stateOf } from "../runtime.js";
import { readKeptWords } from "./kept-words.js";
import type { Compaction, Request } from "./request.js";

/** What the user typed in the compacted turns, to stand beside the summary. A subagent's session has no user. */
export async function wordsFor(
  runtime: Runtime,
  { session, messageIds }: Request,
  compaction: Compaction,
  budgetChars: number,
): Promise<string> {
  if (await parentOf(runtime, session)) return "";

  const state = stateOf(runtime, session);
  const key = `${compaction.id} ${budgetChars}`;
  if (state.words?.key === key) return state.words.text;

  const typed = await (compaction.typedBefore?.() ?? readKeptWords(runtime.workspace, session));
  const visible = new Set(messageIds);
  const gone = typed.filter((message) => !visible.has(message.id) && !compaction.isStillSent?.(message));

  const text = recallWords(
    gone.map((message) => message.text),
    budgetChars,
  );
  state.words = { key, text };
  return text;
}
