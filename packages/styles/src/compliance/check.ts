import { BANDS } from "../lengths.js";
import { blocksOf } from "./blocks.js";
import { isConversation, isJsonReturn } from "./exempt.js";
import { findSections, impliedShape } from "./sections.js";
import { countWords } from "./words.js";

export interface Deviation {
  /** True when only an implied table, code block or list is lacking. */
  isSoft: boolean;
  faults: string[];
}

const MAX_CHARACTERS = 50_000;
const MAX_SECTIONS = 50;

/** Judges the final reply of a turn. A huge reply is judged by its beginning, and never called too short. */
export function checkCompliance(
  reply: string,
  style: { sections: string[]; length?: string | undefined },
  turn: { usedTools: boolean },
): Deviation | undefined {
  const text = reply.trim();
  if (style.sections.length === 0 && !style.length) return undefined;
  if (text === "" || isJsonReturn(text)) return undefined;
  const blocks = blocksOf(reply.slice(0, MAX_CHARACTERS).replace(/^\uFEFF/, ""));
  if (!blocks) return undefined;
  const words = countWords(blocks.map((block) => block.text).join(" "));
  if (isConversation(blocks, words, turn.usedTools)) return undefined;

  const names = style.sections.filter((name) => /[\p{L}\p{N}]/u.test(name)).slice(0, MAX_SECTIONS);
  const sections = findSections(blocks, names);
  const missing = sections.filter(({ body }) => !body).map(({ name }) => name);
  const hard = [
    ...(missing.length * 2 > names.length ? [`missing sections: ${missing.join(", ")}`] : []),
    ...lengthFaults(words, style.length, reply.length > MAX_CHARACTERS),
  ];
  const soft = sections.flatMap(({ name, body }) => {
    const shape = impliedShape(name);
    return body && shape && !body.some(({ kind }) => kind === shape) ? [`no ${shape} in ${name}`] : [];
  });
  const faults = [...hard, ...soft];
  return faults.length > 0 ? { isSoft: hard.length === 0, faults } : undefined;
}

function lengthFaults(words: number, length: string | undefined, isCut: boolean): string[] {
  const name = length?.trim().toLowerCase() ?? "";
  const band = BANDS.get(name);
  if (!band) return [];
  const size = `${isCut ? "at least " : ""}${words} words (${name} is ${band.label})`;
  if (words > band.max * 2) return [`too long at ${size}`];
  return !isCut && words < band.min / 2 ? [`too short at ${size}`] : [];
}
