import type { Block } from "./blocks.js";
import { countWords } from "./words.js";

const SHORT_WORDS = 150;
const QUESTION_END = /[?？؟][*_"')\s]{0,6}$/;

export function isJsonReturn(reply: string): boolean {
  const body = reply.replace(/^(?:`{3,9}|~{3,9})(?:json)?/i, "").replace(/(?:`{3,9}|~{3,9})$/, "");
  try {
    return typeof JSON.parse(body) === "object";
  } catch {
    return false;
  }
}

/** A short reply that asks or used no tools, or a longer one that mostly asks. */
export function isConversation(blocks: Block[], words: number, usedTools: boolean): boolean {
  const sentences = blocks
    .filter((block) => block.kind === "line")
    .flatMap((block) => block.text.split(/(?<=[.!?؟])\s|(?<=[。！？])/));
  const asked = countWords(sentences.filter((sentence) => QUESTION_END.test(sentence)).join(" "));
  return words < SHORT_WORDS ? !usedTools || asked > 0 : asked * 2 >= words;
}
