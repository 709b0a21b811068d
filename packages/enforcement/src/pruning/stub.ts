import { escapeMarkers, excerpt, maskSecrets, plural } from "@idumb/core";
import type { Item, ToolItem } from "./item.js";

const SUBJECTS: readonly string[] = ["filePath", "command", "pattern", "url", "path"];

/** Only a command's first line is named, since a here-document holds file contents. */
function nameOf({ tool, args }: ToolItem): string {
  const subject = SUBJECTS.map((name) => args[name]).find((value) => typeof value === "string") ?? "";
  const firstLine =
    subject
      .trimStart()
      .slice(0, 2_000)
      .split(/[\r\n]/, 1)[0] ?? "";
  // Masking comes first: a secret that was cut short is no longer recognised.
  return escapeMarkers(excerpt(`${tool} ${maskSecrets(firstLine)}`, 90));
}

export function stubFor(item: Item, size: number, reason: string): string {
  const what = item.kind === "tool" ? `output of ${nameOf(item)}` : "pasted text";
  const recall = `idumb_state {action: "recall", id: ${JSON.stringify(item.id)}}`;
  return `[Pruned ${what} (${plural(size, "character")}; ${reason}). To see it: ${recall}]`;
}
