// Expanded words are plain strings, in which Unicode noncharacters mark what only the shell can fill in.
const OPEN = "\uFDD0";
const CLOSE = "\uFDD1";
export const GLOB = "\uFDD2";
export const CUT_BODY = "\uFDD3";

/** Parts one field of a word from the next. */
export const SPLIT = "\0";

export const hasMarks = (text: string): boolean => /[\uFDD0-\uFDD3]/.test(text);
export const shown = (word: string): string => word.replace(/[\uFDD0-\uFDD3]/g, "");
export const unseen = (source: string): string => OPEN + shown(source) + CLOSE;
export const isUnseen = (word: string): boolean => word.includes(OPEN) || word.includes(CUT_BODY);
export const fillUnseen = (word: string, filler: string): string =>
  word.replace(/\uFDD0[^\uFDD0\uFDD1]*\uFDD1/g, () => filler);
export const list = (names: string): string[] => names.split(/\s+/).filter(Boolean);

/** One word of shell code that stands for exactly this text. */
export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
