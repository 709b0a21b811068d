import { recallWords } from "@idumb/anchors";
import type { ChatRequest, Feature } from "../feature.js";
import { addHiddenText, type Compaction, isBefore, typedText } from "../host/messages.js";
import { slot } from "../host/sessions.js";
import type { Message } from "../host/types.js";
import type { Runtime } from "../runtime.js";
import { blockOf } from "./system-block.js";

const recalled = slot(() => ({ key: "", text: "" }));

/** Puts what the user typed in the compacted turns beside the summary. It is read from the host, and never stored. */
export function userWords(runtime: Runtime): Feature {
  async function add({ session, messages }: ChatRequest, compaction: Compaction): Promise<void> {
    if (await runtime.sessions.parentOf(session.id)) return;
    const budget = blockOf(session)?.wordsBudget ?? runtime.workspace.settings.anchors.budgetChars;
    const memo = session.get(recalled);
    const key = `${compaction.summary.info.id} ${budget}`;
    if (memo.key !== key) {
      memo.text = recallWords(compactedWords(await runtime.client.messages(session.id), messages, compaction), budget);
      memo.key = key;
    }
    if (memo.text) addHiddenText(compaction.question, memo.text);
  }

  return {
    name: "the user's words",
    onRequest: (request) => request.compaction && add(request, request.compaction),
  };
}

function compactedWords(history: Message[], visible: Message[], { question }: Compaction): string[] {
  const kept = new Set(visible.map(({ info }) => info.id));
  const gone = history.filter(({ info }) => !kept.has(info.id) && isBefore(info, question.info));
  const words = gone.map(typedText).filter(Boolean);
  // When a request was too large to send, the host repeats its message after the summary. It was not acted on yet.
  const next = history.find(({ info }) => info.role === "user" && isBefore(question.info, info));
  const isReplayed = question.parts.some((part) => part.overflow) && next && typedText(next) === words.at(-1);
  return isReplayed ? words.slice(0, -1) : words;
}
