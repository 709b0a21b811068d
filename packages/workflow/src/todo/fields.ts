import { Refusal } from "@idumb/core";
import { indentOf, isBlank, type Line } from "./lines.js";
import { collapse } from "./text.js";

export interface Field {
  /** In lower case. */
  key: string;
  /** The line up to its value. */
  prefix: string;
  value: string;
  line: Line;
  /** The list or indented text that belongs to it. */
  children: Line[];
}

const BOLD_KEY = /^\s{0,12}(?:[-*+]\s{1,8})?(\*\*|__)([^*:]{1,80}?)(?::\s?\1|\1\s{0,4}:)\s*/;
const PLAIN_STATUS = /^\s{0,3}(?:[-*+]\s{1,8})?()(status)\s?:\s*/i;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s/;

export function fieldsIn(lines: Line[]): Field[] {
  const fields: Field[] = [];
  let current: Field | undefined;
  let isAfterBlank = false;
  for (const line of lines) {
    if (isBlank(line)) {
      isAfterBlank = true;
      continue;
    }
    const match = line.isHidden || line.isNested ? null : (BOLD_KEY.exec(line.text) ?? PLAIN_STATUS.exec(line.text));
    if (match) {
      const key = collapse(match[2] ?? "").toLowerCase();
      current = { key, prefix: match[0], value: line.text.slice(match[0].length), line, children: [] };
      fields.push(current);
    } else if (current && belongsTo(current, line, isAfterBlank)) current.children.push(line);
    else current = undefined;
    isAfterBlank = false;
  }
  return fields;
}

function belongsTo(field: Field, line: Line, isAfterBlank: boolean): boolean {
  if (line.isNested) return true;
  if (line.heading || line.isHidden) return false;
  if (BULLET.test(line.text)) return !BULLET.test(field.prefix) || (field.value.trim() === "" && !isAfterBlank);
  return false;
}

export const lastLineOf = (field: Field): Line => field.children.at(-1) ?? field.line;

/** The indent and bullet that a field's new neighbours take. */
export const bulletOf = (field: Field): string => /^\s*[-*+]\s+/.exec(field.prefix)?.[0] ?? indentOf(field.prefix);

export const withValue = (field: Field, value: string): string =>
  field.prefix + (/\s$/.test(field.prefix) || field.value !== "" ? "" : " ") + value;

export function fieldLine(bullet: string, key: string, markdown: string): string {
  return `${bullet}**${key}**: ${markdown}`.trimEnd();
}

/** Refuses a key that would not read back as itself, or that has a writer of its own. */
export function checkedKey(written: string): string {
  const key = collapse(written);
  if (/^[\p{L}\p{N}][\p{L}\p{N}\p{M} _./&'-]{0,79}$/u.test(key) && !/^(?:status|subtasks)$/i.test(key)) return key;
  const reason = `${JSON.stringify(key.slice(0, 80))} cannot be the name of a field.`;
  throw new Refusal("VALIDATION_FAILED", reason, "Use a few plain words, other than Status and Subtasks.");
}
