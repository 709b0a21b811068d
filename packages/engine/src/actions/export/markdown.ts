import { escapeMarkers, excerpt } from "@idumb/core";
import type { Export } from "./collect.js";

export function markdownOf(data: Export): string {
  const sections: Record<string, string[]> = {
    Anchors: data.anchors.map(
      ({ id, priority, type, isStale, content }) =>
        `Anchor ${id} (${priority} ${type}${isStale ? ", stale" : ""}): ${content}`,
    ),
    Delegations: data.delegations.map(
      ({ caller, target, status, code, description, summary }) =>
        `From ${caller} to ${target} (${status}${code ? `, ${code}` : ""}): ${description}${summary ? ` — ${summary}` : ""}`,
    ),
    Signals: data.signals.map(({ turn, type, severity, evidence }) => `Turn ${turn}, ${type} ${severity}: ${evidence}`),
    Refusals: data.refusals.map(
      ({ at, type, code = "refused", message }) =>
        `At ${at}, ${code}${type === "observed" ? " (only observed)" : ""}: ${message}`,
    ),
    Tasks: data.tasks.map(({ number, status, title }) => `Task ${number} (${status}): ${title}`),
  };

  const gaps = [
    ...Object.entries(data.omitted).map(([list, count]) => `Over the size limit: ${count} of the ${list}`),
    ...data.problems.map((problem) => `Unreadable: ${problem}`),
  ];
  if (gaps.length > 0) sections["Left out"] = gaps;

  const body = Object.entries(sections).map(([title, items]) => sectionOf(title, items));
  return [`# Session ${asText(data.session)}`, `Exported at ${data.modifiedAt}.`, ...body].join("\n\n");
}

function sectionOf(title: string, items: readonly string[]): string {
  const list = items.map((item) => `- ${asText(item)}`).join("\n");

  return `## ${title}\n\n${list || "None."}`;
}

/** Makes one line with no inline markup. Each item starts with a word of iDumb's, so none can open a Markdown block. */
export function asText(text: string): string {
  const markup = /[\\`*[\]<>#|&~$@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\./gi;

  return escapeMarkers(excerpt(text, 10_000).replace(markup, "\\$&"));
}
