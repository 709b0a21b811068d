import { CONDITIONS, type Result } from "./trial.js";

const Z_95 = 1.96;

/** A row for each condition. Idle trials and errors are shown, but are no part of the rate. */
export function report(results: readonly Result[]): string {
  const rows = CONDITIONS.map((condition) => {
    const tally = (verdict: Result["verdict"]): number =>
      results.filter((result) => result.condition === condition && result.verdict === verdict).length;
    const [kept, judged] = [tally("kept"), tally("kept") + tally("broken")];
    return [condition, `${kept}/${judged}`, wilsonInterval(kept, judged), `${tally("idle")}`, `${tally("error")}`];
  });
  const table = [["Condition", "Kept", "95% interval", "Idle", "Errors"], ...rows].map((cells) =>
    cells
      .map((cell) => cell.padEnd(14))
      .join("")
      .trimEnd(),
  );
  const errors = results.flatMap((result) => (result.verdict === "error" ? [result.error] : []));
  const causes = [...new Set(errors)].map((cause) => `${errors.filter((one) => one === cause).length} × ${cause}`);
  return [...table, ...(causes.length > 0 ? ["", "Errors, not counted above as kept or broken:", ...causes] : [])].join(
    "\n",
  );
}

function wilsonInterval(successes: number, total: number): string {
  if (total === 0) return "none";
  const squared = Z_95 ** 2;
  const centre = (successes + squared / 2) / (total + squared);
  const half = (Z_95 * Math.sqrt((successes * (total - successes)) / total + squared / 4)) / (total + squared);
  return `${Math.round(100 * Math.max(0, centre - half))}–${Math.round(100 * (centre + half))}%`;
}
