import { callKey } from "../signals/identity.js";
import type { ToolItem } from "./item.js";
import { type Lines, linesRead } from "./lines-read.js";

export const LARGE = 4_000;

/** Why each output could go, whether or not it is protected. `tools` is oldest first. */
export function reasonsToCut(tools: readonly ToolItem[]): Map<ToolItem, string> {
  const reasons = new Map<ToolItem, string>();
  const laterReads = new Map<string, Lines[]>();
  const latestFailures = new Map<string, ToolItem>();

  for (const item of [...tools].reverse()) {
    const { use, text } = item;
    if (text.length >= LARGE) reasons.set(item, "old and large");

    if (item.isFailure) {
      const key = callKey(use);
      const latest = latestFailures.get(key);
      if (latest) {
        reasons.delete(latest);
        reasons.set(item, "the same call failed again later");
      } else {
        latestFailures.set(key, item);
      }
    } else if (use.kind === "read" && use.paths.length === 1) {
      const [path = ""] = use.paths;
      const lines = linesRead(use, text);
      if (!lines) continue;

      const later = laterReads.get(path) ?? [];
      const isCovered = later.some(({ first, last }) => first <= lines.first && last >= lines.last);
      if (isCovered) reasons.set(item, "read again later");
      else laterReads.set(path, [...later, lines]);
    }
  }
  return reasons;
}
