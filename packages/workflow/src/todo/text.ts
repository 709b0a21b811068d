import { Refusal } from "@idumb/core";

export const MAX_TITLE = 300;

export const collapse = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ").trim();

/** One line that opens no HTML and holds no link. `unescapeText` undoes it. */
export function escapeText(text: string): string {
  return escapeLine(collapse(text));
}

/** The same for one line of several, whose spacing is kept. */
export function escapeLine(line: string): string {
  const printable = line.replace(/[^\P{Cc}\t]/gu, " ").trimEnd();

  return printable.replace(/\\(?=[\\<(#])|<(?=[!?/a-z])|(?<=\])\(|(?<=^| )#(?=#*$)/gi, "\\$&");
}

export const unescapeText = (text: string): string => text.replace(/\\([\\<(#])/g, "$1");

export function escapeTitle(title: string): string {
  const { length } = collapse(title);
  if (length === 0) throw new Refusal("VALIDATION_FAILED", "The title is empty.", "Give a title of a few words.");
  if (length > 2 * MAX_TITLE || [...collapse(title)].length > MAX_TITLE) {
    const reason = `The title is longer than ${MAX_TITLE} characters.`;
    throw new Refusal("VALIDATION_FAILED", reason, "Shorten it, and put the rest in the description.");
  }
  return escapeText(title);
}

/** Percent-encodes what would end a link, a code span or a pointer. */
export function encodePath(path: string): string {
  return path.replace(/[\s\p{Cc}%`()<>[\],#:\\]/gu, (character) =>
    /[()]/.test(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
