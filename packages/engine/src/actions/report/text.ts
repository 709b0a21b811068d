import { excerpt } from "@idumb/core";
import { receiptLines } from "../../receipts/wording.js";
import { PROJECT } from "../log/sessions.js";
import type { Report } from "./collect.js";
import { sectionsOf } from "./sections.js";

export function reportText(report: Report): string {
  const { session, title, receipts } = report;
  const prose = (text: string): string => excerpt(text, 600);
  const code = (text: string): string => excerpt(text, 300);

  const last = receipts.at(-1);
  const receipt = last ? [{ title: "Last receipt", items: receiptLines(last) }] : [];
  const sections = [...receipt, ...sectionsOf(report, { prose, code })].map(({ title, items }) =>
    items.length > 0 ? [`${title}:`, ...items.map((item) => `  ${item}`)].join("\n") : `${title}: none on record`,
  );

  const name = session === PROJECT ? "Outside any session" : `Session ${session}`;
  return [title ? `${name}: ${prose(title)}` : name, "", ...sections].join("\n");
}
