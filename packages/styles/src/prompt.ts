import { escapeMarkers, marker, plural } from "@idumb/core";
import { BANDS } from "./lengths.js";
import type { Style } from "./style.js";

const SCOPE = "This style shapes only the prose of your final reply, and never displaces a required JSON return.";

/** The style's part of the system prompt, opening with its one marker. Empty when the style adds nothing. */
export function stylePrompt(style: Style): string {
  const parts = [style.body.trim(), sectionsOf(style), mannerOf(style)].filter(Boolean);
  if (parts.length === 0) return "";
  const name = escapeMarkers(style.name);
  return `${marker(`STYLE:${name}`)}\n${escapeMarkers([...parts, SCOPE].join("\n\n"))}`;
}

function sectionsOf({ sections }: Style): string {
  if (sections.length === 0) return "";
  return ["When you report on work, use these headings, in this order:", ...sections.map(headingOf)].join("\n");
}

/** `next-steps` becomes `## Next Steps`; a title that was written out is left as it is. */
function headingOf(section: string): string {
  const title = section.replace(/^#+ /, "");
  if (/[\s\p{Lu}]/u.test(title)) return `## ${title}`;
  return `## ${title.replace(/[-_]+/g, " ").replace(/(?<=^| )\p{Ll}/gu, (letter) => letter.toUpperCase())}`;
}

function mannerOf({ tone, length, maxSentences }: Style): string {
  const band = length && BANDS.get(length);
  return [
    tone && `Tone: ${tone}.`,
    length && `Length: ${length}${band ? ` (${band.label} words)` : ""}.`,
    maxSentences && `Write at most ${plural(maxSentences, "sentence")}, not counting code.`,
  ]
    .filter(Boolean)
    .join("\n");
}
