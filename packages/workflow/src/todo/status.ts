const SYNONYMS = new Map([
  ["done", "completed"],
  ["complete", "completed"],
  ["finished", "completed"],
  ["todo", "not_started"],
  ["to_do", "not_started"],
  ["notstarted", "not_started"],
  ["inprogress", "in_progress"],
  ["wip", "in_progress"],
  ["cancelled", "abandoned"],
  ["canceled", "abandoned"],
]);

/** Splits a status into what leads up to its words (a bracket, bold, an emoji), the words and the rest. */
function split(written: string): { lead: string; words: string; rest: string } {
  const start = written.search(/[\p{L}\p{N}]/u);
  if (start < 0) return { lead: "", words: "", rest: written.trim() === "" ? written : ` ${written}` };
  const tail = written.slice(start, start + 200);
  const stop = tail.search(/[^\p{L}\p{N}\p{M}\s_'/-]|\uFE0F|\s-|\s(?:on\s)?\d+[-/%]/u);
  const words = (stop < 0 ? tail : tail.slice(0, stop)).replace(/[\s_-]+$/, "");
  return { lead: written.slice(0, start), words, rest: written.slice(start + words.length) };
}

/** `[In Progress] (since May)` gives `in_progress`. A status without words has not started. */
export function statusOf(written: string): string {
  const words = split(written.replace(/^\s*\[[ xX]\]\s+(?=\S)/, "")).words.toLowerCase();
  const status = words.replace(/[\s_/-]+/g, "_").replaceAll("'", "");
  return SYNONYMS.get(status) ?? (status || (written.includes("✅") ? "completed" : "not_started"));
}

export const markerOf = (status: string): string => statusOf(status).replaceAll("_", " ").toUpperCase();

/** Keeps brackets and notes, but drops the old status's emoji, and a progress count once all is done. */
export function restate(written: string, status: string): string {
  if (statusOf(written) === statusOf(status)) return written;
  const { lead, words, rest } = split(written.replace(/^\[[ xX]\]\s+(?=\S)/, ""));
  if (words === "") return `[${markerOf(status)}]`;
  const note = statusOf(status) === "completed" ? rest.replace(/ \(\d+(?:\/\d+ |%)[^()]{0,40}\)/, "") : rest;
  const emoji = / ?\p{Emoji_Presentation}\uFE0F? ?/gu;
  return lead.replace(emoji, "") + markerOf(status) + note.replace(/ ?[✅❌🚧]/gu, "");
}
