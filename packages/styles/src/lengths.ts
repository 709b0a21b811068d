/** The named lengths of a reply, in words. */
export const BANDS: ReadonlyMap<string, { min: number; max: number; label: string }> = new Map([
  ["concise", { min: 0, max: 300, label: "under 300" }],
  ["moderate", { min: 300, max: 800, label: "300 to 800" }],
  ["comprehensive", { min: 800, max: Number.POSITIVE_INFINITY, label: "over 800" }],
]);
