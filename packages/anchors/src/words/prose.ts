import { kindOf, type LineKind } from "./pasted.js";
import { linesOf } from "./sentences.js";

const HUNK = /^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@/;
/** A fence may follow typed words on its line, as in "it fails: ```js". */
const OPENING_FENCE = /^(?:([^`]*)(`{3,})[\w+#.-]*\s*|\s*(`{3,}|~{3,})(?![`~])[^`~]*)$/;

/** A fence that never closes hides nothing: its lines are judged one by one. */
function withoutFences(lines: readonly string[]): string[] {
  const kept: string[] = [];
  let open: { fence: string; at: number } | undefined;
  for (const line of lines) {
    if (open === undefined) {
      const match = OPENING_FENCE.exec(line);
      const fence = match?.[2] ?? match?.[3];
      kept.push(fence === undefined ? line : (match?.[1] ?? ""));
      if (fence !== undefined) open = { fence, at: kept.length };
    } else if (line.trimStart().startsWith(open.fence) || line.trimEnd().endsWith(open.fence)) {
      kept.length = open.at;
      if (line.trimStart().startsWith(open.fence)) kept.push(line.replace(/^\s*[`~]+\s*/, ""));
      open = undefined;
    } else {
      kept.push(line);
    }
  }
  return kept;
}

/** A hunk ends where its header says, so that a bullet list typed right after it stays. */
function withoutHunks(lines: readonly string[]): string[] {
  let removed = 0;
  let added = 0;
  return lines.filter((line) => {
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

/** The typed lines of one message, without pasted code, logs, traces, diffs or data. Inline `code` stays. */
export function proseOf(message: string): string {
  const lines = withoutHunks(withoutFences(linesOf(message)));
  const kinds = lines.map(kindOf);
  spreadPaste(kinds);
  return lines
    .filter((_, i) => kinds[i] !== "pasted")
    .map((line) => line.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n")
    .replace(/^\n+/, "")
    .trimEnd();
}
