import { isUtf8 } from "node:buffer";
import { type ParseError, parse, printParseErrorCode, stripComments } from "jsonc-parser";
import type * as z from "zod";
import { messageOf } from "../errors.js";
import { isJsonObject } from "../json.js";
import { describeIssue } from "../schemas/record.js";
import { decodeText, isUtf16 } from "../text.js";
import { editRecords, lineAt, type RecordList, readRecords } from "./record-list.js";

/** How one kind of JSON file is read. On disk it is `{ version, ...T }`. */
export interface Format<T> {
  version: number;
  schema: z.ZodType<T>;
  empty(): T;
  /** Brings JSON whose `version` is lower, or not a number, to today's shape. Throwing marks the file damaged. */
  migrate?(raw: Record<string, unknown>): unknown;
  /**
   * For a file that people edit or share. It may hold comments and bad records, which a write keeps, and it is never
   * repaired. A write to such a file changes this list alone.
   */
  handEdited?: RecordList;
}

export type Decoded<T> =
  | { kind: "good"; value: T; migrated: boolean; problems: string[] }
  | { kind: "newer"; version: number }
  | { kind: "conflicted" }
  | { kind: "damaged"; cause: string };

export function encode<T>(format: Format<T>, value: T): Buffer {
  // Set twice: first for its place in the file, last so that a stray key in `value` cannot change it.
  const document = Object.assign({ version: format.version }, value, { version: format.version });
  return Buffer.from(`${JSON.stringify(document, null, 2)}\n`);
}

/** As `encode`, but what a person wrote in `current`, a good file, and `value` cannot hold is kept. */
export function encodeOver<T>(format: Format<T>, value: T, current: Buffer | undefined): Buffer {
  const list = format.handEdited;
  if (!list || !current) return encode(format, value);

  const text = decodeText(current);
  const isPlain = stripComments(text) === text && readRecords(list, text).problems.length === 0;
  if (isPlain) return encode(format, value);

  const records = (value as Record<string, { id: string }[]>)[list.key] ?? [];
  return Buffer.from(editRecords(list, text, records));
}

/** The records that can still be read in a damaged or conflicted file that people edit. */
export function salvage<T>(format: Format<T>, bytes: Buffer): T | undefined {
  const list = format.handEdited;
  if (!list) return undefined;

  try {
    return format.schema.parse({ [list.key]: readRecords(list, decodeText(bytes)).records });
  } catch {
    // The parser recurses, so deep nesting overflows the stack.
    return undefined;
  }
}

export function decode<T>(format: Format<T>, bytes: Buffer): Decoded<T> {
  if (!isUtf8(bytes) && !isUtf16(bytes)) return damaged("it is not UTF-8 or UTF-16 text");
  const text = decodeText(bytes);
  if (text.trim() === "") return damaged("it is empty");
  let raw: unknown;
  try {
    raw = parseJson(text, format.handEdited !== undefined);
  } catch (error) {
    return /^(<{7}|>{7})/m.test(text) ? { kind: "conflicted" } : damaged(`it is not valid JSON: ${messageOf(error)}`);
  }
  if (!isJsonObject(raw)) return damaged("it is not a JSON object");
  const { version } = raw;
  if (typeof version === "number" && version > format.version) return { kind: "newer", version };

  const migrated = version !== format.version;
  try {
    const list = format.handEdited;
    const readable = list && Array.isArray(raw[list.key]) ? readRecords(list, text) : undefined;
    const usable = list && readable ? { ...raw, [list.key]: readable.records } : raw;

    const parsed = format.schema.safeParse(
      withoutVersion(migrated && format.migrate ? format.migrate(usable) : usable),
    );
    if (!parsed.success) return damaged(describeIssue(parsed.error));

    return { kind: "good", value: parsed.data, migrated, problems: readable?.problems ?? [] };
  } catch (error) {
    return damaged(`its format is not recognised: ${messageOf(error)}`);
  }
}

/** A hand edit or a merge often leaves a trailing comma. Comments are forgiven only where a write keeps them. */
function parseJson(text: string, allowsComments: boolean): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const faults: ParseError[] = [];
    const value: unknown = parse(text, faults, { allowTrailingComma: true, disallowComments: !allowsComments });

    const [fault] = faults;
    if (fault) throw new Error(`${printParseErrorCode(fault.error)} on line ${lineAt(text, fault.offset)}`);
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
