import { kindOf, type LineKind } from "./pasted.js";
import { linesOf } from "./sentences.js";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** A fence may follow typed words on its line, as in "it fails: ```js". */
const OPENING_FENCE = /^(?:([^`]*)(`{3,})[\w+#.-]*\s*|\s*(`{3,}|~{3,})(?![`~])[^`~]*)$/;

/** A line, or its typed part, with its offset in the message. */
type Line = { text: string; start: number };

function placedLines(message: string): Line[] {
  let next = 0;
  return linesOf(message).map((text) => {
    const start = next;
    next += text.length + (message.startsWith("\r\n", start + text.length) ? 2 : 1);
    return { text, start };
  });
}

/** A fence that never closes hides nothing: its lines are judged one by one. */
function withoutFences(lines: readonly Line[]): Line[] {
  const kept: Line[] = [];
  let open: { fence: string; at: number } | undefined;
  for (const { text: line, start } of lines) {
    if (open === undefined) {
      const match = OPENING_FENCE.exec(line);
      const fence = match?.[2] ?? match?.[3];
      kept.push({ text: fence === undefined ? line : (match?.[1] ?? ""), start });
      if (fence !== undefined) open = { fence, at: kept.length };
    } else if (line.trimStart().startsWith(open.fence) || line.trimEnd().endsWith(open.fence)) {
      kept.length = open.at;
      const text = line.replace(/^\s*[`~]+\s*/, "");
      if (line.trimStart().startsWith(open.fence)) kept.push({ text, start: start + line.length - text.length });
      open = undefined;
    } else {
      kept.push({ text: line, start });
    }
  }
  return kept;
}

/** A hunk ends where its header says, so that a bullet list typed right after it stays. */
function withoutHunks(lines: readonly Line[]): Line[] {
  let removed = 0;
  let added = 0;
  return lines.filter(({ text: line }) => {
    const header = HUNK.exec(line);
    if (header) {
      removed = Number(header[1] ?? 1);
      added = Number(header[2] ?? 1);
      return false;
    }
    const sign = line.charAt(0);
    if ((sign === " " && removed > 0) || (sign === "-" && removed > 0) || (sign === "+" && added > 0)) {
      if (sign !== "+") removed--;
      if (sign !== "-") added--;
      return false;
    }
    removed = added = 0;
    return true;
  });
}

function spreadPaste(kinds: LineKind[]): void {
  for (let i = 1; i < kinds.length; i++) if (kinds[i] === "doubtful" && kinds[i - 1] === "pasted") kinds[i] = "pasted";
  for (let i = kinds.length - 2; i >= 0; i--)
    if (kinds[i] === "doubtful" && kinds[i + 1] === "pasted") kinds[i] = "pasted";
}

function typedLines(message: string): Line[] {
  const lines = withoutHunks(withoutFences(placedLines(message)));
  const kinds = lines.map(({ text }) => kindOf(text));
  spreadPaste(kinds);
  return lines.filter((_, i) => kinds[i] !== "pasted");
}

/** The stretches that `proseOf` leaves out, in order, without the white space around them. */
export function pastedSpans(message: string): { start: number; end: number }[] {
  const spans: { start: number; end: number }[] = [];
  const typed = typedLines(message).filter(({ text }) => text.trim() !== "");
  let from = 0;
  for (const { text, start } of [...typed, { text: "", start: message.length }]) {
    const gap = message.slice(from, start).trimStart();
    if (gap !== "") spans.push({ start: start - gap.length, end: start - gap.length + gap.trimEnd().length });
    from = start + text.length;
  }
  return spans;
}

/** The typed lines of one message, without pasted code, logs, traces, diffs or data. Inline `code` stays. */
export function proseOf(message: string): string {
  return typedLines(message)
    .map(({ text }) => text.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
