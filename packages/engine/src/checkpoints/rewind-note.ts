import { escapeMarkers, excerpt, frame, maskSecrets, type ToolUse } from "@idumb/core";
import { type Message, type Part, textOf } from "../conversation.js";

/** Tells the model what was tried after a checkpoint. `restored` is undefined when the files were left as they are. */
export function rewindNote(
  label: string,
  dropped: readonly Message[],
  restored: readonly string[] | undefined,
): string {
  const fate = restored ? "dropped and undone" : "dropped, but its changes to files remain";
  const asked = dropped.map((message) => excerpt(textOf(message, "typed"), 160)).filter(Boolean);
  const failures = dropped.flatMap(({ parts }) => parts.flatMap(failureIn));

  const lines = [
    `The user returned to a checkpoint (${label}). What followed was ${fate}. Do not simply try it again.`,
    ...section("Asked then:", asked, 3),
    ...section("Changed then:", restored ?? [], 10),
    ...section("Failed then:", failures, 5),
  ];
  return frame("REWIND", escapeMarkers(maskSecrets(lines.join("\n"))));
}

function section(heading: string, items: readonly string[], max: number): string[] {
  const latest = [...new Set(items)].slice(-max);
  return latest.length > 0 ? [heading, ...latest.map((item) => `- ${item}`)] : [];
}

function failureIn(part: Part): string[] {
  if (part.kind !== "result" || !part.isFailure) return [];

  // A command's output ends with its cause, where a tool's error starts with it.
  const lines = part.text.trim().split("\n");
  const cause = lines.at(part.use.kind === "shell" ? -1 : 0) ?? "";
  return [`${excerpt(subjectOf(part.use), 100)}: ${excerpt(cause, 120)}`];
}

function subjectOf(use: ToolUse): string {
  if (use.kind === "shell") return use.command;
  if (use.kind === "write") return use.changes[0]?.path ?? use.tool;

  return use.kind === "read" ? (use.paths[0] ?? use.tool) : use.tool;
}
