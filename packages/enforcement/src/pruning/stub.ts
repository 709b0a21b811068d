import { escapeMarkers, excerpt, maskSecrets, plural } from "@idumb/core";
import { commandOf, targetOf } from "../signals/identity.js";
import type { ConversationItem, ToolItem } from "./item.js";

/** Only a command's first line is named, since a here-document holds file contents. */
function nameOf({ use }: ToolItem): string {
  const pattern = use.kind === "search" ? use.pattern : use.input.pattern;
  const candidates = [commandOf(use), pattern, use.input.url, targetOf(use)];
  const subject = candidates.find((value) => typeof value === "string") ?? "";

  const firstLine =
    subject
      .trimStart()
      .slice(0, 2_000)
      .split(/[\r\n]/, 1)[0] ?? "";
  // Masking comes first: a secret that was cut short is no longer recognised.
  return escapeMarkers(excerpt(`${use.tool} ${maskSecrets(firstLine)}`, 90));
}

export function stubFor(item: ConversationItem, size: number, reason: string): string {
  const what = item.kind === "tool" ? `output of ${nameOf(item)}` : "pasted text";
  const recall = `idumb_state {action: "recall", id: ${JSON.stringify(item.id)}}`;
  return `[Pruned ${what} (${plural(size, "character")}; ${reason}). To see it: ${recall}]`;
}
