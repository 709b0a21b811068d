import type { Task } from "../todo/types.js";

const BUDGET_CHARS = 4000;
/** A longer message is weighed sentence by sentence, so that it cannot take the room of all the others. */
const MAX_REMARK_CHARS = 1200;
const TASK_NUMBERS = /\btasks?\s{1,3}#?\d{1,9}(?:(?:,|,? and|,? or| &)\s{1,3}#?\d{1,9}\b){0,20}/gi;
const SENTENCE_BREAK = /\n|(?<=[.!?]) |(?<=[。！？])/;
const WORD = /[\p{L}\p{N}]{4,}/gu;
/** Words are compared by their start, so that "uploader" meets "uploads". */
const STEM_CHARS = 5;
const COMMON = new Set(["with", "from", "that", "this", "when", "into", "make", "shoul", "have", "does", "them"]);

/** How surely a remark is about the task. */
const [UNKNOWN, RELATED, NAMED] = [0, 1, 2];

interface Remark {
  line: string;
  rank: number;
}

/**
 * What the user said that may bear on a task, as list items in the order in which it was said. What names only other
 * tasks is left out. When the rest is over the budget, remarks that name the task come first, then those that share a
 * word with its title, then the latest.
 */
export function remarksAbout(task: Pick<Task, "number" | "title">, chat: readonly string[]): string[] {
  const titleStems = new Set(stemsOf(task.title));
  const mention = new RegExp(`(?<![\\w&])#${task.number}\\b`);
  const namesTask = (text: string): boolean => taskNumbersIn(text).includes(task.number) || mention.test(text);
  const sharesWord = (text: string): boolean => stemsOf(text).some((stem) => titleStems.has(stem));

  const remarks = chat.flatMap((message): Remark[] => {
    const isNamed = namesTask(message);
    if (!isNamed && taskNumbersIn(message).length > 0 && !sharesWord(message)) return [];

    return piecesOf(message).map((text) => {
      const line = `- ${text.replaceAll("\n", "\n  ")}`;
      if (namesTask(text)) return { line, rank: NAMED };

      return { line, rank: isNamed || sharesWord(text) ? RELATED : UNKNOWN };
    });
  });

  const kept = withinBudget(remarks);
  return remarks.filter((remark) => kept.has(remark)).map(({ line }) => line);
}

/** Of remarks that repeat each other, such as "go on", only the latest is kept. */
function withinBudget(remarks: readonly Remark[]): Set<Remark> {
  const bestFirst = remarks.toReversed().sort((a, b) => b.rank - a.rank);
  const kept = new Map<string, Remark>();

  let room = BUDGET_CHARS;
  for (const remark of bestFirst) {
    const cost = remark.line.length + 1;
    if (cost > room || kept.has(remark.line)) continue;

    kept.set(remark.line, remark);
    room -= cost;
  }
  return new Set(kept.values());
}

function piecesOf(message: string): string[] {
  const text = message.replace(/\r\n?/g, "\n");
  const pieces = text.length <= MAX_REMARK_CHARS ? [text] : text.split(SENTENCE_BREAK);

  return pieces.map((piece) => shortened(piece.trim())).filter((piece) => piece !== "");
}

function shortened(text: string): string {
  if (text.length <= MAX_REMARK_CHARS) return text;

  return `${text.slice(0, MAX_REMARK_CHARS).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

function taskNumbersIn(text: string): number[] {
  const mentions = text.match(TASK_NUMBERS) ?? [];

  return mentions.flatMap((mention) => mention.match(/\d+/g) ?? []).map(Number);
}

function stemsOf(text: string): string[] {
  const words = text.toLowerCase().match(WORD) ?? [];

  return words.map((word) => word.slice(0, STEM_CHARS)).filter((stem) => !COMMON.has(stem));
}
