import { escapeMarkers } from "@idumb/core";
import { linesOf, splitLine } from "./sentences.js";

/** One sentence, the smallest thing that is kept or left out. */
export interface Unit {
  /** Position among all units, oldest first. */
  at: number;
  message: number;
  /** Escaped, with the space or indentation that was typed before it. */
  text: string;
  opensLine: boolean;
}

export function unitsOf(proses: readonly string[]): Unit[] {
  const units: Unit[] = [];
  proses.forEach((prose, message) => {
    for (const line of linesOf(escapeMarkers(prose))) {
      splitLine(line).forEach((text, i) => {
        units.push({ at: units.length, message, text, opensLine: i === 0 });
      });
    }
  });
  return units;
}
