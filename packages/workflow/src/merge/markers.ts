import { Refusal } from "@idumb/core";
import { scan } from "../todo/lines.js";
import type { Sides } from "./keyed.js";

type Side = keyof Sides<unknown>;

const OUTER_MARKER = /^\uFEFF?(?:<{7,}|>{7,})(?: |$)/m;
const MARKER = /^\uFEFF?(<{7,}|\|{7,}|={7,}|>{7,})(?:\s|$)/;

/** The line of the first conflict marker, from 1. In Markdown, one inside a code block is an example. */
export function conflictLine(path: string, text: string): number | undefined {
  if (!OUTER_MARKER.test(text)) return undefined;

  const isMarkdown = !path.endsWith(".json");
  const marker = scan(text).lines.find((line) => OUTER_MARKER.test(line.text) && !(isMarkdown && line.isHidden));
  return marker && marker.index + 1;
}

/** Throws a Refusal for a file that a merge left unfinished, since an edit could land on either side of it. */
export function assertNoConflict(path: string, text: string): void {
  const line = conflictLine(path, text);
  if (line === undefined) return;

  throw new Refusal(
    "STATUS_SYNC_FAILED",
    `${path} has an unresolved merge conflict on line ${line}, so nothing was written.`,
    "Edit the file to keep what both sides need, or have the user run `idumb validate --fix`.",
  );
}

/**
 * The file as each side would have it. `base` is empty unless every conflict is in the diff3 style. With
 * `keepsLineNumbers`, a blank line stands for each line that is left out. Undefined if the markers do not pair up.
 */
export function splitConflicts(text: string, keepsLineNumbers = false): Sides<string> | undefined {
  const sides: Sides<string> = { base: "", ours: "", theirs: "" };
  let within: Side | undefined;
  let width = 0;
  let hasBase = true;

  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[1] ?? "";
    const sign = within === undefined || marker.length === width ? marker[0] : undefined;
    const before = within;

    if (sign === "<" && within === undefined) {
      within = "ours";
      width = marker.length;
    } else if (sign === "|" && within === "ours") within = "base";
    else if (sign === "=" && (within === "ours" || within === "base")) {
      hasBase &&= within === "base";
      within = "theirs";
    } else if (sign === ">" && within === "theirs") within = undefined;
    else if (sign === "<" || sign === ">") return undefined;

    for (const side of ["base", "ours", "theirs"] as const) {
      const belongs = within === before && (within === undefined || within === side);
      if (belongs) sides[side] += line;
      else if (keepsLineNumbers) sides[side] += "\n";
    }
  }

  if (within !== undefined) return undefined;
  return hasBase ? sides : { ...sides, base: "" };
}
