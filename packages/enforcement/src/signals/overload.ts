import type { Finding } from "./types.js";

/** The severity is the percent used. A model with no known limit is never overloaded. */
export function overloadOf(usedTokens: number, usableTokens: number): Finding | undefined {
  const severity = Math.min(100, Math.floor((usedTokens * 100) / usableTokens));
  if (!(usableTokens > 0 && severity >= 50)) return undefined;
  return { type: "overload", severity, evidence: `${usedTokens} of ${usableTokens} usable tokens (${severity}%)` };
}
