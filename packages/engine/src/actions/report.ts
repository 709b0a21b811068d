import { escapeMarkers } from "@idumb/core";
import type { Context, Outcome } from "./context.js";
import { sessionInView } from "./log/sessions.js";
import { collectReport } from "./report/collect.js";
import { reportMarkdown } from "./report/markdown.js";
import { reportText } from "./report/text.js";

export const REPORT_FORMATS = ["text", "markdown", "json"] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** What a session and its subagents did, from iDumb's record and not from the model's words. */
export async function showReport(context: Context, named: string | undefined, format: ReportFormat): Promise<Outcome> {
  const data = await collectReport(context.workspace, await sessionInView(context, named));

  if (format === "json") return { text: JSON.stringify(data, null, 2), data };
  if (format === "markdown") return { text: reportMarkdown(data), data };
  return { text: escapeMarkers(reportText(data)), data };
}
