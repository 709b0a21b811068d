import { excerpt } from "@idumb/core";
import { asText } from "../export/markdown.js";
import type { Report } from "./collect.js";
import { sectionsOf } from "./sections.js";

/** For a pull request. It leaves out the session's title, which is the user's own message. */
export function reportMarkdown(report: Report): string {
  const quoting = { prose: (text: string): string => asText(excerpt(text, 600)), code: asCode };
  const isAlwaysShown = (title: string): boolean => ["Files", "Checks", "Warnings"].includes(title);

  const sections = sectionsOf(report, quoting)
    .filter(({ title, items }) => items.length > 0 || isAlwaysShown(title))
    .map(({ title, items }) => `### ${title}\n\n${items.map((item) => `- ${item}`).join("\n") || "None on record."}`);

  return ["## Session report", `From iDumb's record of the session ${asCode(report.session)}.`, ...sections].join(
    "\n\n",
  );
}

/** A code span that its text cannot close. Markdown drops one space from each end of a span that has both. */
function asCode(text: string): string {
  const line = excerpt(text, 300) || " ";
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = "`".repeat(longestRun + 1);

  return longestRun > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}
