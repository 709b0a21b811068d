import { placeArtifact } from "./artifacts.js";
import { isVolunteered, locateReturn, textAround } from "./locate.js";
import type { Span } from "./scan.js";
import { readReturn, type SubagentReturn, sessionIdOf } from "./schema.js";

type FaultCode = "VALIDATION_FAILED" | "FILE_NOT_FOUND";

type ReturnCheck =
  | { kind: "empty" }
  | { kind: "prose" }
  | { kind: "valid"; value: SubagentReturn; prose: string }
  | { kind: "invalid"; code: FaultCode; faults: string[] };

const MAX_CHARS = 2 * 1024 * 1024;
const MAX_FAULTS = 6;

/** Judges a subagent's answer, a very long one by its end. Looks for its artifacts on disk. */
export function checkReturn(text: string, expected: { id: string; isRequired: boolean; root: string }): ReturnCheck {
  const { id, isRequired, root } = expected;
  if (text.trim() === "") return { kind: "empty" };
  const offset = Math.max(0, text.length - MAX_CHARS);
  const found = locateReturn(text.slice(offset));
  if (!found) return isRequired ? invalid(["The answer has no JSON return."]) : { kind: "prose" };
  const span = { ...found, start: found.start + offset, end: found.end + offset };
  const { fields } = found;
  if (!fields) {
    const isOnlyReturn =
      found.likeness === 3 &&
      textAround(text, { start: span.start, end: text.length })[0] === "" &&
      /"sess_\d/.test(text);
    return isRequired || isOnlyReturn ? invalid([describeBreak(text, span)]) : { kind: "prose" };
  }
  const around = textAround(text, span);
  if (!isRequired && !isVolunteered(fields, around)) return { kind: "prose" };

  const { value, faults } = readReturn(fields, id);
  const givenId = sessionIdOf(fields);
  if (isRequired && givenId !== id) {
    faults.unshift(`session_id must be "${id}"${typeof givenId === "string" ? `, not ${quote(givenId)}` : ""}.`);
  }
  if (!value) return invalid(faults);
  let missing = 0;
  const artifacts = value.artifacts.map((artifact) => {
    const { path, fault, isMissing } = placeArtifact(artifact, root);
    if (fault) faults.push(`Artifact ${quote(path)} ${fault}.`);
    if (isMissing) missing++;
    return { ...artifact, path };
  });
  if (faults.length > 0) return invalid(faults, missing === faults.length ? "FILE_NOT_FOUND" : "VALIDATION_FAILED");
  return { kind: "valid", value: { ...value, artifacts }, prose: around.filter(Boolean).join("\n\n") };
}

function invalid(all: string[], code: FaultCode = "VALIDATION_FAILED"): ReturnCheck {
  const faults = all.slice(0, MAX_FAULTS);
  if (all.length > MAX_FAULTS) faults.push(`And ${all.length - MAX_FAULTS} more.`);
  return { kind: "invalid", code, faults };
}

function describeBreak(text: string, { start, end, expected }: Span): string {
  const lines = text.slice(start, end).split("\n");
  const column = (lines.at(-1)?.length ?? 0) + 1;
  const found = end < text.length ? quote(text.slice(end, end + 20)) : "the end of the answer";
  return `The JSON breaks at its line ${lines.length}, column ${column}: expected ${expected}, found ${found}.`;
}

function quote(text: string): string {
  return JSON.stringify(text.length > 120 ? `${text.slice(0, 120)}…` : text);
}
