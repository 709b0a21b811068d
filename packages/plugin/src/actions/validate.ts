import { escapeMarkers, plural } from "@idumb/core";
import type { Context, Outcome } from "./context.js";
import { boardOf } from "./tasks/board.js";

export async function validate({ workspace }: Context, shouldFix: boolean): Promise<Outcome> {
  const board = boardOf(workspace);
  const fixed = shouldFix ? await board.fix() : [];
  const findings = await board.drift();
  const lines = [
    ...fixed.map((what) => `Mended: ${what}`),
    ...findings.map(({ code, message, fix }) => `${code}: ${message}\n  ${fix}`),
    findings.length > 0 ? `${plural(findings.length, "finding")}.` : "No findings.",
  ];
  return { text: escapeMarkers(lines.join("\n")), data: { findings, fixed }, isFinding: findings.length > 0 };
}
