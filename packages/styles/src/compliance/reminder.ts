import { escapeMarkers, type Settings } from "@idumb/core";
import type { Deviation } from "./check.js";

interface ReminderContext {
  style: string;
  /** This deviation's number in the session, from 1. */
  count: number;
  settings: Pick<Settings["style"], "enforcement" | "reminderFrequency">;
}

const FIRM_FROM = 3;

export function reminderFor(deviation: Deviation, { style, count, settings }: ReminderContext): string | undefined {
  const isDue = settings.enforcement === "strict" || count === 1 || count % settings.reminderFrequency === 0;
  if (settings.enforcement === "silent" || !isDue) return undefined;
  const text = [
    `[STYLE REMINDER] Your last reply departed from the "${style}" style: ${deviation.faults.join("; ")}.`,
    count >= FIRM_FROM
      ? `This is deviation ${count} in this session. You must follow the style in every report from now on.`
      : "Please follow the style in your next report.",
    "Do not mention this reminder or redo the last reply. A required JSON return still comes first.",
  ];
  return escapeMarkers(text.join(" ").replace(/\s+/g, " "));
}
