import { callKey } from "../signals/identity.js";
import type { ToolItem } from "./item.js";

export const LARGE = 4_000;
const DEFAULT_READ_LINES = 2_000;
const READ_FOOTER = /\n\((?:(?:Output capped at [^\n]{1,20} )?Showing lines \d+-(\d+)|End of file - total \d+ lines)/;

type Lines = { first: number; last: number };

/** The footer wins over the arguments, because the host may return fewer lines than were asked for. */
function linesRead({ args, text }: ToolItem): Lines {
  const first = Number(args.offset) || 1;
  const footer = READ_FOOTER.exec(text);
  if (footer) return { first, last: footer[1] ? Number(footer[1]) : Number.POSITIVE_INFINITY };
  return { first, last: first + (Number(args.limit) || DEFAULT_READ_LINES) - 1 };
}

/** Why each output could go, whether or not it is protected. `tools` is oldest first. */
export function reasonsToCut(tools: readonly ToolItem[]): Map<ToolItem, string> {
  const reasons = new Map<ToolItem, string>();
  const laterReads = new Map<string, Lines[]>();
  const latestFailures = new Map<string, ToolItem>();
  for (const item of [...tools].reverse()) {
    if (item.text.length >= LARGE) reasons.set(item, "old and large");
    if (item.isFailure) {
      const call = callKey(item);
      const latest = latestFailures.get(call);
      if (latest) {
        reasons.delete(latest);
        reasons.set(item, "the same call failed again later");
      } else latestFailures.set(call, item);
    } else if (item.tool === "read" && typeof item.args.filePath === "string") {
      const lines = linesRead(item);
      const later = laterReads.get(item.args.filePath) ?? [];
      laterReads.set(item.args.filePath, later);
      if (later.some(({ first, last }) => first <= lines.first && last >= lines.last))
        reasons.set(item, "read again later");
      else later.push(lines);
    }
  }
  return reasons;
}
