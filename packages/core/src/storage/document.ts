import { isUtf8 } from "node:buffer";
import { type ParseError, parse } from "jsonc-parser";
import type * as z from "zod";
import { messageOf } from "../errors.js";
import { isJsonObject } from "../json.js";
import { describeIssue } from "../schemas/record.js";
import { decodeText, isUtf16 } from "../text.js";

/** How one kind of JSON file is read. On disk it is `{ version, ...T }`. */
export interface Format<T> {
  version: number;
  schema: z.ZodType<T>;
  empty(): T;
  /** Brings JSON whose `version` is lower, or not a number, to today's shape. Throwing marks the file damaged. */
  migrate?(raw: Record<string, unknown>): unknown;
}

export type Decoded<T> =
  | { kind: "good"; value: T; migrated: boolean }
  | { kind: "newer"; version: number }
  | { kind: "conflicted" }
  | { kind: "damaged"; cause: string };

export function encode<T>(format: Format<T>, value: T): Buffer {
  // Set twice: first for its place in the file, last so that a stray key in `value` cannot change it.
  const document = Object.assign({ version: format.version }, value, { version: format.version });
  return Buffer.from(`${JSON.stringify(document, null, 2)}\n`);
}

export function decode<T>(format: Format<T>, bytes: Buffer): Decoded<T> {
  if (!isUtf8(bytes) && !isUtf16(bytes)) return damaged("it is not UTF-8 or UTF-16 text");
  const text = decodeText(bytes);
  if (text.trim() === "") return damaged("it is empty");
  let raw: unknown;
  try {
    raw = parseJson(text);
  } catch (error) {
    return /^(<{7}|>{7})/m.test(text) ? { kind: "conflicted" } : damaged(`it is not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(raw)) return damaged("it is not a JSON object");
  const { version } = raw;
  if (typeof version === "number" && version > format.version) return { kind: "newer", version };

  const migrated = version !== format.version;
  try {
    const parsed = format.schema.safeParse(withoutVersion(migrated && format.migrate ? format.migrate(raw) : raw));
    return parsed.success ? { kind: "good", value: parsed.data, migrated } : damaged(describeIssue(parsed.error));
  } catch (error) {
    return damaged(`its format is not recognised: ${messageOf(error)}`);
  }
}

/** A hand edit or a merge often leaves a trailing comma. Comments are not forgiven, since a rewrite would lose them. */
function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const faults: ParseError[] = [];
    const value: unknown = parse(text, faults, { allowTrailingComma: true, disallowComments: true });
    if (faults.length > 0) throw error;
    return value;
  }
}

function damaged(cause: string): Decoded<never> {
  return { kind: "damaged", cause };
}

function withoutVersion(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const { version: _, ...rest } = value;
  return rest;
}
