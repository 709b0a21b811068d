import { stripVTControlCharacters } from "node:util";
import { excerpt } from "@idumb/core";

/** One short line that can neither steer the terminal nor reorder what stands beside it. */
export function plain(text: string, max: number): string {
  return excerpt(stripVTControlCharacters(text.slice(0, 4000)).replace(/\p{Bidi_Control}/gu, ""), max);
}

/** The first lines of a text, each made plain. */
export function plainLines(text: string, maxLines: number, maxLength: number): string {
  const lines = text.split("\n", maxLines);

  return lines.map((line) => plain(line, maxLength)).join("\n");
}
