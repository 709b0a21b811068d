import { excerpt } from "@idumb/core";

/** A few names, then a count: "a.ts, b.ts, c.ts and 4 more". */
export function someOf(names: readonly string[], max = 3): string {
  const shown = names.slice(0, max).map((name) => excerpt(name, 100));
  const rest = names.length > max ? ` and ${(names.length - max).toLocaleString("en-US")} more` : "";

  return `${shown.join(", ")}${rest}`;
}
